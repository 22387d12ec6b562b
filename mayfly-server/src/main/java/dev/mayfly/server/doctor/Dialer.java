package dev.mayfly.server.doctor;

import dev.mayfly.server.client.RespClient;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Connects to the server at a URL, with TLS if the URL says so. */
final class Dialer {
  private static final Duration TIMEOUT = Duration.ofSeconds(5);

  private Dialer() {}

  /** Trusts the certificates in {@code authorities}, or without that file, those that Java does. */
  static Endpoint dial(ServerUrl url, @Nullable Path authorities)
      throws IOException, GeneralSecurityException {
    if (!url.tls()) {
      return Endpoint.over(RespClient.connect(url.host(), url.port(), TIMEOUT));
    }
    SSLContext context = authorities == null ? SSLContext.getDefault() : trusting(authorities);
    Socket plain = RespClient.connect(url.host(), url.port(), TIMEOUT).socket();
    var secure =
        (SSLSocket) context.getSocketFactory().createSocket(plain, url.host(), url.port(), true);
    SSLParameters parameters = secure.getSSLParameters();
    // Without this, Java accepts a trusted certificate that was issued to any other host.
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    secure.setSSLParameters(parameters);
    return Endpoint.over(new RespClient(secure));
  }

  private static SSLContext trusting(Path authorities)
      throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
    store.load(null, null);
    try (InputStream pem = Files.newInputStream(authorities)) {
      for (Certificate each : CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
        store.setCertificateEntry("authority-" + store.size(), each);
      }
    }
    var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(store);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return context;
  }
}
