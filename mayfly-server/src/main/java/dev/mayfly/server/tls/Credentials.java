package dev.mayfly.server.tls;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** What one end of a connection shows to the other: a chain of certificates, and its key. */
public record Credentials(List<X509Certificate> chain, PrivateKey key) {
  private static final char[] NO_PASSWORD = {};

  /** Reads PEM files. The key must not be encrypted. */
  public static Credentials read(Path certificate, Path key)
      throws IOException, GeneralSecurityException {
    List<X509Certificate> chain = Pem.certificates(certificate);
    return new Credentials(chain, Pem.privateKey(key, "", chain.getFirst().getPublicKey()));
  }

  /** Shows {@code own}, if any. Trusts the authorities, or without a list, those that Java does. */
  public static SSLContext context(
      @Nullable Credentials own, @Nullable List<X509Certificate> authorities)
      throws IOException, GeneralSecurityException {
    KeyStore shown = emptyStore();
    if (own != null) {
      shown.setKeyEntry("own", own.key, NO_PASSWORD, own.chain.toArray(X509Certificate[]::new));
    }
    var keys = KeyManagerFactory.getInstance("SunX509");
    keys.init(shown, NO_PASSWORD);
    var trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(authorities == null ? null : storeOf(authorities));
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    return context;
  }

  private static KeyStore storeOf(List<X509Certificate> authorities)
      throws IOException, GeneralSecurityException {
    KeyStore store = emptyStore();
    for (X509Certificate authority : authorities) {
      store.setCertificateEntry("authority-" + store.size(), authority);
    }
    return store;
  }

  /** It stays in memory, so PKCS12's slow encryption of the key would buy nothing. */
  private static KeyStore emptyStore() throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    return store;
  }
}
