package service

import (
	"sync"
	"time"
)

// requests tracks the requests in progress.
type requests struct {
	mu     sync.Mutex
	active int
	last   time.Time
	closed bool
	done   sync.WaitGroup
}

func (r *requests) begin() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.closed {
		r.active++
		r.done.Add(1)
	}
	return !r.closed
}

func (r *requests) end() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.active, r.last = r.active-1, time.Now()
	r.done.Done()
}

func (r *requests) touch() {
	if r.begin() {
		r.end()
	}
}

// quiet returns for how long there has been no request.
func (r *requests) quiet() time.Duration {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.active > 0 {
		return 0
	}
	return time.Since(r.last)
}

// drain turns new requests away and waits for the others.
func (r *requests) drain() {
	r.mu.Lock()
	r.closed = true
	r.mu.Unlock()
	r.done.Wait()
}
