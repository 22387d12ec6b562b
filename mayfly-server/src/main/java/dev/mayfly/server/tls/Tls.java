package dev.mayfly.server.tls;

import static java.util.Objects.requireNonNull;

import dev.mayfly.server.config.Catalog;
import dev.mayfly.server.config.Config;
import dev.mayfly.server.config.Setting;
import dev.mayfly.server.core.Core;
import java.io.IOException;
import java.net.Socket;
import java.util.List;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the TLS in use equal to the settings, and loads none until they ask for it. A change holds
 * for new connections; one that cannot be loaded is refused. Thread-safe.
 */
public final class Tls {
  private final Config config;
  private final List<Setting<?>> settings =
      Catalog.declared().stream().filter(setting -> setting.name().startsWith("tls-")).toList();
  private List<?> loadedValues = List.of();
  private volatile @Nullable Contexts contexts;

  private Tls(Config config) {
    this.config = config;
  }

  public static void install(Core core) {
    Tls tls = new Tls(core.config());
    for (Setting<?> setting : tls.settings) {
      core.config().watch(setting, _ -> tls.load());
    }
    core.provide(Tls.class, tls);
  }

  /** For a connection to {@code tls-port}. */
  public SSLEngine newServerEngine() {
    return requireNonNull(contexts).newServerEngine();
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
    boolean wanted = config.get(TlsSettings.PORT) != 0 || config.get(TlsSettings.REPLICATION);
    if (wanted && !values.equals(loadedValues)) {
      contexts = new Contexts(config);
      loadedValues = values;
    }
  }
}
