package model

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"

	"golang.org/x/net/http/httpproxy"
)

// A network is how the API is reached. One service serves many sessions, so this comes from a session's
// variables and not from the process's.
type network struct {
	proxy       httpproxy.Config
	authorities [2]string // files of certificates to trust besides the system's
}

func networkOf(environment []string) network {
	values := map[string]string{}
	for _, variable := range environment {
		name, value, _ := strings.Cut(variable, "=")
		values[name] = value
	}
	either := func(name string) string { return cmp.Or(values[strings.ToLower(name)], values[name]) }
	return network{
		proxy:       httpproxy.Config{HTTPProxy: either("HTTP_PROXY"), HTTPSProxy: cmp.Or(either("HTTPS_PROXY"), either("HTTP_PROXY")), NoProxy: either("NO_PROXY")},
		authorities: [2]string{values["NODE_EXTRA_CA_CERTS"], values["SSL_CERT_FILE"]},
	}
}

// latest keeps the client of the last network, so that the judge's calls share connections.
var latest struct {
	sync.Mutex
	network network
	client  *http.Client
}

// client follows no redirect, which would carry the key to another host.
func (n network) client() *http.Client {
	latest.Lock()
	defer latest.Unlock()
	if latest.client == nil || latest.network != n {
		refuse := func(*http.Request, []*http.Request) error { return errors.New("the API redirected the request") }
		latest.network, latest.client = n, &http.Client{Transport: n.transport(), CheckRedirect: refuse}
	}
	return latest.client
}

func (n network) transport() *http.Transport {
	t := http.DefaultTransport.(*http.Transport).Clone()
	proxyFor := n.proxy.ProxyFunc()
	t.Proxy = func(r *http.Request) (*url.URL, error) { return proxyFor(r.URL) }
	if n.authorities == [2]string{} {
		return t
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	for _, path := range n.authorities {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			certificates, _ := os.ReadFile(path) // without them, the call says which authority is unknown
			roots.AppendCertsFromPEM(certificates)
		}
	}
	t.TLSClientConfig = &tls.Config{RootCAs: roots}
	return t
}
