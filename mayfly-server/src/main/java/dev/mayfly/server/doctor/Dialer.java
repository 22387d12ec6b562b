package dev.mayfly.server.doctor;

import dev.mayfly.server.client.RespClient;
import dev.mayfly.server.tls.Credentials;
import dev.mayfly.server.tls.Pem;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/** Connects to the server at a URL, with TLS if the URL says so. */
final class Dialer {
  private static final Duration TIMEOUT = Duration.ofSeconds(5);

  private Dialer() {}

  /** Trusts the certificates in {@code authorities}, or without that file, those that Java does. */
  static Endpoint dial(ServerUrl url, @Nullable Path authorities, @Nullable Credentials own)
      throws IOException, GeneralSecurityException {
    if (!url.tls()) {
      return Endpoint.over(RespClient.connect(url.host(), url.port(), TIMEOUT));
    }
    SSLContext context =
        Credentials.context(own, authorities == null ? null : Pem.certificates(authorities));
    Socket plain = RespClient.connect(url.host(), url.port(), TIMEOUT).socket();
    var secure =
        (SSLSocket) context.getSocketFactory().createSocket(plain, url.host(), url.port(), true);
    SSLParameters parameters = secure.getSSLParameters();
    // Without this, Java accepts a trusted certificate that was issued to any other host.
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    secure.setSSLParameters(parameters);
    return Endpoint.over(new RespClient(secure));
  }
}
