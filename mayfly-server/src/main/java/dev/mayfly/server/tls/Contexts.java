package dev.mayfly.server.tls;

import dev.mayfly.server.config.Config;
import dev.mayfly.server.config.ConfigException;
import dev.mayfly.server.config.Setting;
import dev.mayfly.server.config.Settings;
import dev.mayfly.server.tls.TlsSettings.ClientCertificates;
import dev.mayfly.server.tls.TlsSettings.Source;
import io.netty.handler.ssl.CipherSuiteConverter;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;

/** The TLS settings of one moment with their files read, as a server and as a client. Immutable. */
final class Contexts {
  private interface Loader<T> {
    T load(Path path) throws IOException, GeneralSecurityException;
  }

  private static final char[] NO_PASSWORD = {};

  private final SSLContext server;
  private final SSLContext client;
  private final SSLParameters serverParameters;
  private final SSLParameters clientParameters;

  /** Throws {@link ConfigException} naming the setting that cannot be used. */
  Contexts(Config config) {
    List<Certificate> authorities = authorities(config);
    server =
        context(
            config,
            TlsSettings.CERT_FILE,
            TlsSettings.KEY_FILE,
            TlsSettings.KEY_FILE_PASS,
            authorities);
    client =
        isSet(config, TlsSettings.CLIENT_CERT_FILE)
            ? context(
                config,
                TlsSettings.CLIENT_CERT_FILE,
                TlsSettings.CLIENT_KEY_FILE,
                TlsSettings.CLIENT_KEY_FILE_PASS,
                authorities)
            : server;
    String[] protocols =
        TlsSettings.orAllVersions(config.get(TlsSettings.PROTOCOLS)).toArray(String[]::new);
    String[] ciphers =
        Stream.concat(
                ciphers(config, TlsSettings.CIPHERSUITES, server, true),
                ciphers(config, TlsSettings.CIPHERS, server, false))
            .toArray(String[]::new);
    clientParameters = new SSLParameters(ciphers, protocols);
    serverParameters = new SSLParameters(ciphers, protocols);
    serverParameters.setUseCipherSuitesOrder(config.get(TlsSettings.PREFER_SERVER_CIPHERS));
    switch (config.get(TlsSettings.AUTH_CLIENTS)) {
      case YES -> serverParameters.setNeedClientAuth(true);
      case OPTIONAL -> serverParameters.setWantClientAuth(true);
      case NO -> {}
    }
  }

  SSLEngine newServerEngine() {
    SSLEngine engine = server.createSSLEngine();
    engine.setUseClientMode(false);
    engine.setSSLParameters(serverParameters);
    return engine;
  }

  /**
   * As in Valkey, the authority vouches for the peer under any name: a failover gives only an IP.
   */
  Socket asClient(Socket plain, String host) throws IOException {
    var secure =
        (SSLSocket) client.getSocketFactory().createSocket(plain, host, plain.getPort(), true);
    secure.setSSLParameters(clientParameters);
    return secure;
  }

  private static List<Certificate> authorities(Config config) {
    List<Certificate> authorities = new ArrayList<>();
    if (isSet(config, TlsSettings.CA_CERT_FILE)) {
      authorities.addAll(load(config, TlsSettings.CA_CERT_FILE, Pem::certificates));
    }
    if (isSet(config, TlsSettings.CA_CERT_DIR)) {
      authorities.addAll(load(config, TlsSettings.CA_CERT_DIR, Pem::certificatesUnder));
    }
    boolean checksPeers =
        config.get(TlsSettings.REPLICATION)
            || config.get(TlsSettings.AUTH_CLIENTS) != ClientCertificates.NO;
    if (checksPeers && authorities.isEmpty()) {
      throw new ConfigException(
          "tls-auth-clients and tls-replication need tls-ca-cert-file or tls-ca-cert-dir");
    }
    return authorities;
  }

  private static SSLContext context(
      Config config,
      Setting<Source> certificate,
      Setting<Source> key,
      Setting<String> passphrase,
      List<Certificate> authorities) {
    List<Certificate> chain = load(config, certificate, Pem::certificates);
    PrivateKey secret =
        load(
            config,
            key,
            path -> Pem.privateKey(path, config.get(passphrase), chain.getFirst().getPublicKey()));
    try {
      KeyStore own = emptyStore();
      own.setKeyEntry("own", secret, NO_PASSWORD, chain.toArray(Certificate[]::new));
      var keys = KeyManagerFactory.getInstance("SunX509");
      keys.init(own, NO_PASSWORD);
      KeyStore trusted = emptyStore();
      for (Certificate authority : authorities) {
        trusted.setCertificateEntry("authority-" + trusted.size(), authority);
      }
      var trust = TrustManagerFactory.getInstance("PKIX");
      trust.init(trusted);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
      return context;
    } catch (IOException | GeneralSecurityException e) {
      throw new ConfigException("Could not use " + certificate + ": " + e.getMessage(), e);
    }
  }

  /** It stays in memory, so PKCS12's slow encryption of the key would buy nothing. */
  private static KeyStore emptyStore() throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    return store;
  }

  /**
   * The chosen ciphers of one version, by their Java names. Only those of 1.2 have a WITH in them.
   */
  private static Stream<String> ciphers(
      Config config, Setting<String> setting, SSLContext context, boolean ofVersion13) {
    List<String> known =
        Stream.of(context.getDefaultSSLParameters().getCipherSuites())
            .filter(suite -> suite.contains("_WITH_") != ofVersion13)
            .toList();
    if (config.get(setting).isEmpty()) {
      return known.stream();
    }
    return Stream.of(config.get(setting).split(":", -1))
        .map(
            name ->
                known.stream()
                    .filter(
                        suite ->
                            name.equals(suite)
                                || name.equals(CipherSuiteConverter.toOpenSsl(suite, false)))
                    .findFirst()
                    .orElseThrow(
                        () ->
                            new ConfigException(
                                setting
                                    + " takes whole names of ciphers that Java enables, not '"
                                    + name
                                    + "'")));
  }

  private static boolean isSet(Config config, Setting<Source> setting) {
    return !config.get(setting).path.isEmpty();
  }

  private static <T> T load(Config config, Setting<Source> setting, Loader<T> loader) {
    if (!isSet(config, setting)) {
      throw new ConfigException("TLS needs " + setting);
    }
    Path path = config.get(Settings.DIR).resolve(config.get(setting).path);
    try {
      return loader.load(path);
    } catch (IOException e) {
      throw new ConfigException("Could not read " + setting + ": " + e, e);
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw new ConfigException("Could not use " + setting + " " + path + ": " + e.getMessage(), e);
    }
  }
}
