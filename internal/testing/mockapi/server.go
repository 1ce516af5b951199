// Package mockapi stands in for the APIs of the hosts' models in tests. It listens on loopback only,
// answers from a script, and records what the model was sent.
//
// Replies are chosen by what a request contains rather than by when it arrives, since the requests
// of a session, its subagents and a background drafter interleave:
//
//	api := mockapi.New(t)
//	api.Once(mockapi.Offers(mockapi.StructuredOutput), mockapi.Fail(429), mockapi.Use(mockapi.StructuredOutput, drafts))
//	api.Always(mockapi.Any, mockapi.Say("Done."))
package mockapi

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
)

// Server is a scripted model. Its methods are safe for concurrent use.
type Server struct {
	// URL is the base URL for a client, as in ANTHROPIC_BASE_URL.
	URL string

	t    testing.TB
	done chan struct{} // closed when the test ends

	mu       sync.Mutex
	once     []rule
	always   []rule
	requests []Request
}

type rule struct {
	match Match
	reply Reply
}

// New starts a server that stops with the test. The test fails if a request finds no reply, or if
// a reply given to Once is never asked for.
func New(t testing.TB) *Server {
	s := &Server{t: t, done: make(chan struct{})}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/messages", s.serveMessage)
	mux.HandleFunc("POST /v1/responses", s.serveResponse)
	mux.HandleFunc("POST /v1beta/models/{call}", s.serveGemini)
	mux.HandleFunc("POST /v1/messages/count_tokens", func(w http.ResponseWriter, r *http.Request) {
		size, _ := io.Copy(io.Discard, r.Body) // A client that left reads no answer.
		writeJSON(w, http.StatusOK, fmt.Sprintf(`{"input_tokens":%d}`, tokens(int(size))))
	})
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		writeError(w, http.StatusNotFound, "mockapi does not serve "+r.Method+" "+r.URL.Path)
	})
	server := httptest.NewServer(mux)
	s.URL = server.URL
	t.Cleanup(func() {
		close(s.done)
		server.Close()
		s.mu.Lock()
		defer s.mu.Unlock()
		for _, unused := range s.once {
			t.Errorf("mockapi: no request asked for the reply %+v", unused.reply)
		}
	})
	return s
}

// Once queues replies, each for the next request that matches. Queued replies are tried oldest
// first, and before those of Always.
func (s *Server) Once(match Match, replies ...Reply) {
	s.t.Helper()
	for _, reply := range replies {
		s.add(&s.once, rule{match, reply})
	}
}

// Always sets the reply to every request that matches. The latest is tried first, so that a test
// can override its harness.
func (s *Server) Always(match Match, reply Reply) {
	s.t.Helper()
	s.add(&s.always, rule{match, reply})
}

func (s *Server) add(rules *[]rule, r rule) {
	s.t.Helper()
	for _, call := range r.reply.Calls {
		if call.Input != "" && !json.Valid([]byte(call.Input)) {
			s.t.Fatalf("mockapi: the input for %s is not JSON: %s", call.Tool, call.Input)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	*rules = append(*rules, r)
}

// Requests returns the matching requests so far, oldest first, whether they were answered or not.
// Counting tokens does not reach the model and is left out.
func (s *Server) Requests(match Match) []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.requests), func(r Request) bool { return !match(r) })
}

// take records req and finds its reply.
func (s *Server) take(req Request) Reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, req)
	for i, r := range s.once {
		if r.match(req) {
			s.once = slices.Delete(s.once, i, i+1)
			return r.reply
		}
	}
	for _, r := range slices.Backward(s.always) {
		if r.match(req) {
			return r.reply
		}
	}
	s.t.Errorf("mockapi: no reply is scripted for request %d: %.500s", len(s.requests), req.Body)
	return Reply{Status: http.StatusBadRequest, Text: "no reply is scripted for this request"}
}

func (s *Server) serveMessage(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	req := Request{Header: r.Header, Body: body}
	if err == nil {
		err = json.Unmarshal(body, &req)
	}
	if err != nil {
		writeError(w, http.StatusBadRequest, err.Error())
		return
	}

	reply := s.take(req)
	if !s.await(r, reply) {
		return
	}
	unique := rand.Text()
	w.Header().Set("Request-Id", "req_"+unique)
	maps.Copy(w.Header(), reply.Header)
	switch {
	case reply.Status != 0:
		writeError(w, reply.Status, reply.Text)
	case req.Stream:
		writeStream(w, reply.message(req, unique))
	default:
		writeJSON(w, http.StatusOK, string(encode(reply.message(req, unique))))
	}
}

// await stalls a reply for as long as it asks, and reports whether the client is still there.
func (s *Server) await(r *http.Request, reply Reply) bool {
	if reply.Until == nil {
		return true
	}
	select {
	case <-reply.Until:
		return true
	case <-r.Context().Done():
		return false
	case <-s.done:
		panic(http.ErrAbortHandler) // Drops the connection, where a return would send 200.
	}
}
