package dev.mayfly.server.tls;

import dev.mayfly.server.config.Config;
import dev.mayfly.server.config.ConfigException;
import dev.mayfly.server.config.Setting;
import dev.mayfly.server.config.Settings;
import dev.mayfly.server.tls.TlsSettings.ClientCertificates;
import dev.mayfly.server.tls.TlsSettings.Source;
import io.netty.handler.ssl.CipherSuiteConverter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;

/** The TLS settings of one moment with their files read, as a server and as a client. Immutable. */
final class Contexts {
  private interface Loader<T> {
    T load(Path path) throws IOException, GeneralSecurityException;
  }

  private static final List<Setting<Source>> FILES =
      List.of(
          TlsSettings.CERT_FILE,
          TlsSettings.KEY_FILE,
          TlsSettings.CLIENT_CERT_FILE,
          TlsSettings.CLIENT_KEY_FILE,
          TlsSettings.CA_CERT_FILE,
          TlsSettings.CA_CERT_DIR);

  final List<X509Certificate> authorities;
  final List<X509Certificate> serverChain;

  /** Empty if the server's certificate serves for both. */
  final List<X509Certificate> clientChain;

  private final Map<Path, FileTime> fileTimes;
  private final SSLContext server;
  private final SSLContext client;
  private final SSLParameters serverParameters;
  private final SSLParameters clientParameters;

  /** Throws {@link ConfigException} naming the setting that cannot be used. */
  Contexts(Config config) {
    fileTimes = fileTimes(config); // first, so that a change during the reading counts as later
    authorities = authorities(config);
    Credentials asServer =
        credentials(config, TlsSettings.CERT_FILE, TlsSettings.KEY_FILE, TlsSettings.KEY_FILE_PASS);
    Credentials asClient =
        isSet(config, TlsSettings.CLIENT_CERT_FILE)
            ? credentials(
                config,
                TlsSettings.CLIENT_CERT_FILE,
                TlsSettings.CLIENT_KEY_FILE,
                TlsSettings.CLIENT_KEY_FILE_PASS)
            : null;
    serverChain = asServer.chain();
    clientChain = asClient == null ? List.of() : asClient.chain();
    server = context(asServer, TlsSettings.CERT_FILE);
    client = asClient == null ? server : context(asClient, TlsSettings.CLIENT_CERT_FILE);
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

  /** Whether a file has changed since it was read. */
  boolean isOutdated(Config config) {
    return !fileTimes(config).equals(fileTimes);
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

  private static List<X509Certificate> authorities(Config config) {
    List<X509Certificate> authorities = new ArrayList<>();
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

  private static Credentials credentials(
      Config config, Setting<Source> certificate, Setting<Source> key, Setting<String> passphrase) {
    List<X509Certificate> chain = load(config, certificate, Pem::certificates);
    PublicKey partner = chain.getFirst().getPublicKey();
    return new Credentials(
        chain, load(config, key, path -> Pem.privateKey(path, config.get(passphrase), partner)));
  }

  private SSLContext context(Credentials own, Setting<Source> certificate) {
    try {
      return Credentials.context(own, authorities);
    } catch (IOException | GeneralSecurityException e) {
      throw new ConfigException("Could not use " + certificate + ": " + e.getMessage(), e);
    }
  }

  private static Map<Path, FileTime> fileTimes(Config config) {
    Map<Path, FileTime> times = new HashMap<>();
    for (Setting<Source> setting : FILES) {
      if (isSet(config, setting)) {
        times.putAll(load(config, setting, Contexts::fileTimesUnder));
      }
    }
    return times;
  }

  private static Map<Path, FileTime> fileTimesUnder(Path fileOrDirectory) throws IOException {
    Map<Path, FileTime> times = new HashMap<>();
    try (Stream<Path> files = Files.walk(fileOrDirectory, 1, FileVisitOption.FOLLOW_LINKS)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        times.put(file, Files.getLastModifiedTime(file));
      }
    } catch (UncheckedIOException e) {
      throw new IOException(e);
    }
    return times;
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
