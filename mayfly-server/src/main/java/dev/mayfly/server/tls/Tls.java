package dev.mayfly.server.tls;

import static java.util.Objects.requireNonNull;

import dev.mayfly.server.config.Catalog;
import dev.mayfly.server.config.Config;
import dev.mayfly.server.config.ConfigException;
import dev.mayfly.server.config.Setting;
import dev.mayfly.server.core.Authority;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Session;
import dev.mayfly.server.core.Timers;
import java.io.IOException;
import java.net.Socket;
import java.security.cert.X509Certificate;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the TLS in use equal to the settings, and loads none until they ask for it. A change holds
 * for new connections; one that cannot be loaded is refused. Any thread may call it, and it changes
 * under the monitor of the {@link Config}.
 */
public final class Tls {
  private static final Logger LOG = LoggerFactory.getLogger(Tls.class);

  private final Core core;
  private final Config config;
  private final List<Setting<?>> settings =
      Catalog.declared().stream().filter(setting -> setting.name().startsWith("tls-")).toList();
  private List<?> loadedValues = List.of();
  private volatile @Nullable Contexts contexts;
  private Timers.@Nullable Timer nextRenewal;

  private Tls(Core core) {
    this.core = core;
    this.config = core.config();
  }

  public static void install(Core core) {
    Tls tls = core.provide(Tls.class, new Tls(core));
    for (Setting<?> setting : tls.settings) {
      core.config().watch(setting, _ -> tls.load());
    }
    core.config().watch(TlsSettings.AUTO_RELOAD_INTERVAL, _ -> tls.scheduleRenewal());
    core.info().add("TLS", tls::fillInfo);
  }

  /** For a connection to {@code tls-port}. */
  public SSLEngine newServerEngine() {
    return requireNonNull(contexts).newServerEngine();
  }

  /** Makes a new session that of the user whom its certificate names, if the settings say so. */
  public void logIn(Session session, SSLSession handshake) {
    try {
      var certificate = (X509Certificate) handshake.getPeerCertificates()[0];
      List<String> names = config.get(TlsSettings.AUTH_CLIENTS_USER).namesIn(certificate);
      if (!names.isEmpty()) {
        core.service(Authority.class).logInAsCertified(session, names);
      }
    } catch (SSLPeerUnverifiedException _) {
      // A client that has shown no certificate stays the default user.
    }
  }

  /**
   * A connected socket as a replica should use it: under TLS if {@code tls-replication} says so.
   */
  public Socket towardsPrimary(Socket plain, String host) throws IOException {
    Contexts current;
    // Waits out a CONFIG SET, whose values show before they are loaded or refused.
    synchronized (config) {
      current = config.get(TlsSettings.REPLICATION) ? requireNonNull(contexts) : null;
    }
    return current == null ? plain : current.asClient(plain, host);
  }

  /** One change may call this for each of its settings. */
  private void load() {
    List<?> values = settings.stream().map(setting -> (Object) config.get(setting)).toList();
    if (!isWanted()) {
      contexts = null;
    } else if (!values.equals(loadedValues)) {
      contexts = new Contexts(config);
    }
    loadedValues = values;
  }

  private boolean isWanted() {
    return config.get(TlsSettings.PORT) != 0 || config.get(TlsSettings.REPLICATION);
  }

  private void scheduleRenewal() {
    if (nextRenewal != null) {
      nextRenewal.cancel();
    }
    long millis = 1000L * config.get(TlsSettings.AUTO_RELOAD_INTERVAL);
    nextRenewal =
        millis == 0 ? null : core.timers().schedule(core.clock().millis() + millis, _ -> renew());
  }

  /** A renewal that is caught half written fails, and is tried again after the next interval. */
  private void renew() {
    synchronized (config) {
      Contexts current = contexts;
      try {
        if (current != null && current.isOutdated(config)) {
          contexts = new Contexts(config);
          LOG.info("Loaded the changed TLS files");
        }
      } catch (ConfigException unusable) {
        LOG.warn("Keeping the TLS certificates in use: {}", unusable.getMessage());
      }
      scheduleRenewal();
    }
  }

  private void fillInfo(Call call, Map<String, Object> fields) {
    Contexts current = contexts;
    describe("server", current == null ? List.of() : current.serverChain, call, fields);
    describe("client", current == null ? List.of() : current.clientChain, call, fields);
    describe("ca", current == null ? List.of() : current.authorities, call, fields);
  }

  /** Describes the certificate that expires first, since that is when connections will fail. */
  private static void describe(
      String role, List<X509Certificate> certificates, Call call, Map<String, Object> fields) {
    X509Certificate first =
        certificates.stream().min(Comparator.comparing(X509Certificate::getNotAfter)).orElse(null);
    fields.put(
        "tls_" + role + "_cert_serial",
        first == null ? "none" : "%X".formatted(first.getSerialNumber()));
    long leftMillis =
        first == null ? 0 : first.getNotAfter().toInstant().toEpochMilli() - call.nowMillis();
    fields.put("tls_" + role + "_cert_expires_in_seconds", Math.max(0, leftMillis) / 1000);
  }
}
