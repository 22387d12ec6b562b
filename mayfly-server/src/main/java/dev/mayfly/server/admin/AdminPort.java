package dev.mayfly.server.admin;

import dev.mayfly.server.config.ConfigException;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.monitoring.MonitoringSettings;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;

/** Opens the admin port with the server, if one is set. Otherwise nothing else here is loaded. */
public final class AdminPort {
  private AdminPort() {}

  public static void install(Core core) {
    int port = core.config().get(MonitoringSettings.ADMIN_PORT);
    if (port != 0) {
      core.onStart.add(() -> open(core, core.config().get(MonitoringSettings.ADMIN_BIND), port));
    }
  }

  private static void open(Core core, String host, int port) {
    var address =
        host.equals("*") ? new InetSocketAddress(port) : new InetSocketAddress(host, port);
    try {
      core.onClose.add(new AdminServer(address, () -> LocalEndpoint.open(core))::close);
    } catch (UncheckedIOException e) {
      throw new ConfigException(String.valueOf(e.getMessage()));
    }
  }
}
