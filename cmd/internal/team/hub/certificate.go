package hub

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"time"

	"github.com/topicline/topicline/cmd/internal/team/invitation"
	"github.com/topicline/topicline/internal/files"
)

// certificate returns the hub's own, and makes it the first time. Members trust
// it by the pin in their invitations, so it is never replaced by itself.
func (d Dir) certificate() (c tls.Certificate, err error) {
	certFile, keyFile := d.path("cert.pem"), d.path("key.pem")
	unlock, err := files.Lock(certFile, files.WriterWait)
	if err != nil {
		return c, err
	}
	defer unlock()
	if _, err := os.Lstat(certFile); errors.Is(err, fs.ErrNotExist) {
		cert, key, err := selfSigned()
		if err == nil {
			err = files.Replace(keyFile, key)
		}
		if err == nil {
			err = files.Replace(certFile, cert)
		}
		if err != nil {
			return c, err
		}
	}
	if c, err = tls.LoadX509KeyPair(certFile, keyFile); err != nil {
		return c, fmt.Errorf("cannot use cert.pem and key.pem in %s: %w; restore them from a backup", d, err)
	}
	return c, nil
}

func selfSigned() (cert, key []byte, err error) {
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, nil, err
	}
	// The names are for other NATS clients, which take cert.pem as their authority.
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "topicline-hub"}, NotBefore: time.Now().AddDate(0, 0, -2), NotAfter: time.Now().AddDate(30, 0, 0),
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
		DNSNames: []string{"localhost"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1), net.IPv6loopback},
	}
	if host, _ := os.Hostname(); invitation.CheckName(host) == nil {
		template.DNSNames = append(template.DNSNames, host)
	}
	if cert, err = x509.CreateCertificate(rand.Reader, template, template, private.Public(), private); err == nil {
		key, err = x509.MarshalPKCS8PrivateKey(private)
	}
	cert = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert})
	return cert, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), err
}
