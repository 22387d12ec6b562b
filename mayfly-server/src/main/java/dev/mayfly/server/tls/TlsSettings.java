package dev.mayfly.server.tls;

import dev.mayfly.server.config.ConfigException;
import dev.mayfly.server.config.Setting;
import dev.mayfly.server.config.Types;
import java.util.List;

/** The settings of TLS, under Valkey's names. */
public final class TlsSettings {
  public enum ClientCertificates {
    YES,
    NO,
    OPTIONAL
  }

  /** Equal only to itself, so that setting the same path again reads a renewed file. */
  public static final class Source {
    static final Source NONE = new Source("");

    final String path;

    private Source(String path) {
      this.path = path;
    }
  }

  private static final List<String> VERSIONS = List.of("TLSv1.2", "TLSv1.3");

  public static final Setting<Integer> PORT =
      Setting.of("tls-port", Types.integer(0, 65535), 0, "The port for TLS clients. 0 means none.")
          .immutable();

  public static final Setting<Source> CERT_FILE =
      source("tls-cert-file", "The server's certificate, then any intermediate ones.");

  public static final Setting<Source> KEY_FILE =
      source("tls-key-file", "The private key of `tls-cert-file`.");

  public static final Setting<String> KEY_FILE_PASS =
      text("tls-key-file-pass", "The passphrase of `tls-key-file`.");

  public static final Setting<Source> CLIENT_CERT_FILE =
      source("tls-client-cert-file", "The certificate to show a primary, if not `tls-cert-file`.");

  public static final Setting<Source> CLIENT_KEY_FILE =
      source("tls-client-key-file", "The private key of `tls-client-cert-file`.");

  public static final Setting<String> CLIENT_KEY_FILE_PASS =
      text("tls-client-key-file-pass", "The passphrase of `tls-client-key-file`.");

  public static final Setting<Source> CA_CERT_FILE =
      source("tls-ca-cert-file", "The authorities that vouch for clients and primaries.");

  public static final Setting<Source> CA_CERT_DIR =
      source("tls-ca-cert-dir", "A directory of more such authorities.");

  public static final Setting<ClientCertificates> AUTH_CLIENTS =
      Setting.of(
          "tls-auth-clients",
          Types.choice(ClientCertificates.class),
          ClientCertificates.YES,
          "Whether a client must show a certificate.");

  public static final Setting<NameField> AUTH_CLIENTS_USER =
      Setting.of(
          "tls-auth-clients-user",
          Types.choice(List.of(NameField.values()), NameField::word),
          NameField.OFF,
          "The field of a client's certificate that logs it in as that [user](acl.md).");

  public static final Setting<Integer> AUTO_RELOAD_INTERVAL =
      Setting.of(
          "tls-auto-reload-interval",
          Types.integer(0, Integer.MAX_VALUE),
          0,
          "Look for changed certificates and keys every so many seconds. 0 never does.");

  public static final Setting<Boolean> REPLICATION =
      Setting.of(
          "tls-replication", Types.yesOrNo(), false, "A replica connects to its primary with TLS.");

  public static final Setting<List<String>> PROTOCOLS =
      Setting.of(
              "tls-protocols",
              Types.words(
                  "TLSv1.2, TLSv1.3",
                  words -> words.stream().map(TlsSettings::version).toList(),
                  versions -> versions),
              List.<String>of(),
              "The versions of TLS to allow.")
          .defaultIs("both");

  public static final Setting<String> CIPHERS =
      text("tls-ciphers", "The ciphers of TLS 1.2, as OpenSSL names between colons.")
          .defaultIs("Java's");

  public static final Setting<String> CIPHERSUITES =
      text("tls-ciphersuites", "The ciphers of TLS 1.3, between colons.").defaultIs("Java's");

  public static final Setting<Boolean> PREFER_SERVER_CIPHERS =
      Setting.of(
          "tls-prefer-server-ciphers",
          Types.yesOrNo(),
          false,
          "Choose a cipher by the server's order, not the client's.");

  private TlsSettings() {}

  static List<String> orAllVersions(List<String> chosen) {
    return chosen.isEmpty() ? VERSIONS : chosen;
  }

  private static String version(String word) {
    return VERSIONS.stream()
        .filter(word::equalsIgnoreCase)
        .findFirst()
        .orElseThrow(() -> new ConfigException("the versions of TLS are TLSv1.2 and TLSv1.3"));
  }

  private static Setting<String> text(String name, String doc) {
    return Setting.of(name, Types.text(), "", doc);
  }

  private static Setting<Source> source(String name, String doc) {
    return Setting.of(
        name,
        Types.<Source>word(
            "path", path -> path.isEmpty() ? Source.NONE : new Source(path), source -> source.path),
        Source.NONE,
        doc);
  }
}
