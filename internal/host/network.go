package host

// NetworkVariables returns the names of the variables that say how the network is reached: through which
// proxy, and trusting which further authorities.
func NetworkVariables() []string {
	return []string{
		"HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy",
		"NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "SSL_CERT_DIR",
	}
}
