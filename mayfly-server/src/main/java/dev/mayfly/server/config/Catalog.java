package dev.mayfly.server.config;

import dev.mayfly.server.acl.AclSettings;
import dev.mayfly.server.aof.LogSettings;
import dev.mayfly.server.hll.HyperLogLogCommands;
import dev.mayfly.server.monitoring.MonitoringSettings;
import dev.mayfly.server.net.UnixSocket;
import dev.mayfly.server.replication.ReplicationSettings;
import dev.mayfly.server.rules.RuleSettings;
import dev.mayfly.server.snapshot.SnapshotSettings;
import dev.mayfly.server.stream.StreamSettings;
import dev.mayfly.server.tls.TlsSettings;
import dev.mayfly.server.tracking.TrackingSettings;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Every setting that Mayfly knows, by name. */
public final class Catalog {
  /** The classes whose public {@link Setting} constants are the settings that take effect. */
  private static final List<Class<?>> DECLARING_CLASSES =
      List.of(
          // In the manual's order.
          Settings.class,
          UnixSocket.class,
          TlsSettings.class,
          AclSettings.class,
          RuleSettings.class,
          MonitoringSettings.class,
          SnapshotSettings.class,
          LogSettings.class,
          ReplicationSettings.class,
          TrackingSettings.class,
          HyperLogLogCommands.class,
          StreamSettings.class);

  private static final List<Setting<?>> ALL = new ArrayList<>();
  private static final Map<String, Setting<?>> BY_NAME = new HashMap<>();
  private static final int DECLARED_COUNT;

  static {
    DECLARING_CLASSES.forEach(Catalog::addConstants);
    DECLARED_COUNT = ALL.size();
    for (Setting<?> foreign : ForeignSettings.read()) {
      if (foreign.names().stream().noneMatch(BY_NAME::containsKey)) {
        add(foreign);
      }
    }
  }

  private Catalog() {}

  public static List<Setting<?>> all() {
    return Collections.unmodifiableList(ALL);
  }

  /** The settings that take effect. */
  public static List<Setting<?>> declared() {
    return all().subList(0, DECLARED_COUNT);
  }

  /** Valkey's and Redis's other settings. */
  static List<Setting<?>> foreign() {
    return all().subList(DECLARED_COUNT, ALL.size());
  }

  /** Finds a setting by its name or an alias, in any letter case. */
  public static Optional<Setting<?>> find(String name) {
    return Optional.ofNullable(BY_NAME.get(name.toLowerCase(Locale.ROOT)));
  }

  private static void addConstants(Class<?> declaring) {
    try {
      for (Field field : declaring.getFields()) {
        if (Modifier.isStatic(field.getModifiers())
            && field.get(null) instanceof Setting<?> setting) {
          add(setting);
        }
      }
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(declaring + " must be public", e);
    }
  }

  private static void add(Setting<?> setting) {
    setting.index = ALL.size();
    ALL.add(setting);
    for (String name : setting.names()) {
      if (BY_NAME.put(name, setting) != null) {
        throw new IllegalStateException("Two settings are named " + name);
      }
    }
  }
}
