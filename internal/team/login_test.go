package team_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nkeys"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const wrongCredentials = "refused the credentials"

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// keyFile saves a file as an editor on Windows would.
func keyFile(t *testing.T, text []byte) string {
	path := filepath.Join(t.TempDir(), "key")
	require.NoError(t, os.WriteFile(path, []byte("\ufeff"+strings.ReplaceAll(string(text)+"\n", "\n", "\r\n")), 0o600))
	return path
}

func (d *device) failsToJoin(flags ...string) string {
	d.t.Helper()
	said := d.fails(append([]string{"sync", "join", d.url, "--team", "shop"}, flags...)...)
	assert.False(d.t, d.status().Joined)
	return said
}

func TestATokenLogsInToACluster(t *testing.T) {
	h := startHub(t, 3, `authorization { token: "open-sesame" }`)
	ann := h.device("Ann")
	assert.Contains(t, ann.failsToJoin(), wrongCredentials)
	assert.Contains(t, ann.failsToJoin("--token-file", keyFile(t, []byte("open-barley"))), wrongCredentials)
	assert.Contains(t, ann.failsToJoin("--nkey", keyFile(t, []byte("open-sesame"))), "it should hold a user's seed")

	token := keyFile(t, []byte("open-sesame"))
	ann.join("--token-file", token)
	require.NoError(t, os.WriteFile(token, []byte("expired"), 0o600))
	ann.do("stop")
	assert.Contains(t, ann.fails("sync"), wrongCredentials)
	assert.Contains(t, ann.status().Error, wrongCredentials)

	ann.url = strings.ReplaceAll(ann.url, "://", "://open-sesame@")
	ann.join()
	assert.NotContains(t, ann.do("sync", "status")+ann.do("status", "--json"), "sesame")
	assert.Empty(t, filesWith(t, ann.Project, "sesame"))
}

func TestACredentialsFileLogsIn(t *testing.T) {
	t.Parallel()
	operator := must(nkeys.CreateOperator())
	account := func(jetStream int64) (nkeys.KeyPair, string) {
		key := must(nkeys.CreateAccount())
		claims := jwt.NewAccountClaims(must(key.PublicKey()))
		claims.Limits.DiskStorage, claims.Limits.MemoryStorage = jetStream, jetStream
		return key, claims.Subject + ": " + must(claims.Encode(operator))
	}
	creds := func(account nkeys.KeyPair) string {
		user := must(nkeys.CreateUser())
		token := must(jwt.NewUserClaims(must(user.PublicKey())).Encode(account))
		return keyFile(t, must(jwt.FormatUserConfig(token, must(user.Seed()))))
	}
	system, systemJWT := account(0)
	shop, shopJWT := account(jwt.NoLimit)
	plain, plainJWT := account(0)
	stranger, _ := account(jwt.NoLimit)
	h := startHub(t, 1, fmt.Sprintf("operator: %s\nsystem_account: %s\nresolver: MEMORY\nresolver_preload { %s, %s, %s }",
		must(jwt.NewOperatorClaims(must(operator.PublicKey())).Encode(operator)), must(system.PublicKey()), systemJWT, shopJWT, plainJWT))

	ann := h.device("Ann")
	ann.save("decision", "Use PostgreSQL")
	assert.Contains(t, ann.failsToJoin("--creds", creds(stranger)), wrongCredentials)
	assert.Contains(t, ann.failsToJoin("--creds", creds(plain)), "not enabled")
	assert.Equal(t, 1, ann.join("--creds", creds(shop)).Pushed)
}

// certificate returns the files of a self-signed certificate for loopback, and of its key.
func certificate(t *testing.T) (cert, key string) {
	public, private, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	template := &x509.Certificate{
		NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, IsCA: true, BasicConstraintsValid: true,
	}
	write := func(kind string, der []byte) string {
		path := filepath.Join(t.TempDir(), "pem")
		require.NoError(t, os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600))
		return path
	}
	return write("CERTIFICATE", must(x509.CreateCertificate(rand.Reader, template, template, public, private))),
		write("PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(private)))
}

func TestTheManualsServerAllowsWhatAMemberNeeds(t *testing.T) {
	t.Parallel()
	alice := must(nkeys.CreateUser())
	cert, key := certificate(t)
	config := regexp.MustCompile("(?s)\ntls {.*?\n}\n").FindString(string(must(os.ReadFile("../../docs/sync.md"))))
	h := startHub(t, 1, strings.NewReplacer(
		"/etc/nats/server.pem", cert, "/etc/nats/server.key", key, "ALICES_PUBLIC_KEY", must(alice.PublicKey())).Replace(config))
	ca, nkey := "--ca="+keyFile(t, must(os.ReadFile(cert))), "--nkey="+keyFile(t, must(alice.Seed()))

	desk := h.device("Alice")
	id := desk.save("decision", "Use PostgreSQL")
	assert.Contains(t, desk.failsToJoin(nkey), "is not trusted")
	assert.Contains(t, desk.failsToJoin(ca, "--nkey", keyFile(t, must(must(nkeys.CreateUser()).Seed()))), wrongCredentials)
	assert.Contains(t, desk.fails("sync", "join", desk.url, "--team", "shop", ca, nkey, "--member", "bob"), "does not let you act as member bob")
	desk.join(ca, nkey)
	for i := range 40 { // enough messages that a newcomer reads them through a consumer
		desk.retitle(id, fmt.Sprint("Use PostgreSQL ", i))
		desk.do("sync")
	}
	laptop := h.member("Alice", ca, nkey)
	assert.Equal(t, []string{"Use PostgreSQL 39"}, laptop.titles())
	assert.NotContains(t, laptop.do("erase", id, "--yes"), "not reached")
	converge(desk, laptop)
	assert.Empty(t, desk.titles())
}
