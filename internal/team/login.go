package team

import (
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nkeys"

	"daybook/internal/lib/durable"
	"daybook/internal/lib/jsondoc"
)

const maxKeyFile = 1 << 20

// login reads the credentials afresh, so that replacing their file is enough.
func (t *target) login() (options []nats.Option, err error) {
	if _, user, _ := t.servers(); user != nil {
		option := nats.Token(user.Username())
		if password, ok := user.Password(); ok {
			option = nats.UserInfo(user.Username(), password)
		}
		options = append(options, option)
	}
	for _, file := range []struct {
		flag, path string
		option     func(text []byte) (nats.Option, error)
	}{
		{"--creds", t.Creds, withCreds},
		{"--nkey", t.NKey, withNKey},
		{"--token-file", t.TokenFile, withToken},
		{"--ca", t.CA, withCA},
	} {
		if file.path == "" {
			continue
		}
		text, err := readKeyFile(file.path)
		var option nats.Option
		if err == nil {
			option, err = file.option(text)
		}
		if err != nil {
			return nil, permanentError{fmt.Errorf("%s %s: %w", file.flag, file.path, err)}
		}
		options = append(options, option)
	}
	return options, nil
}

func readKeyFile(path string) ([]byte, error) {
	path, err := filepath.EvalSymlinks(path) // secret stores link to their files
	if err != nil {
		return nil, err
	}
	dir, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	data, err := durable.ReadFile(dir, filepath.Base(path), maxKeyFile)
	if err != nil {
		return nil, err
	}
	return jsondoc.Text(data)
}

func withCreds(text []byte) (nats.Option, error) {
	if _, err := nkeys.ParseDecoratedUserNKey(text); err != nil {
		return nil, errors.New("it should hold a user's JWT and seed")
	}
	return nats.UserCredentialBytes(text), nil
}

func withNKey(text []byte) (nats.Option, error) {
	pair, err := nkeys.ParseDecoratedUserNKey(text)
	if err != nil {
		return nil, errors.New("it should hold a user's seed, which starts with SU")
	}
	public, err := pair.PublicKey()
	return nats.Nkey(public, pair.Sign), err
}

func withToken(text []byte) (nats.Option, error) {
	token := strings.TrimSpace(string(text))
	if token == "" {
		return nil, errors.New("it is empty")
	}
	return nats.Token(token), nil
}

func withCA(text []byte) (nats.Option, error) {
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM(text) {
		return nil, errors.New("it should hold certificates in PEM form")
	}
	return nats.ClientTLSConfig(nil, func() (*x509.CertPool, error) { return pool, nil }), nil
}
