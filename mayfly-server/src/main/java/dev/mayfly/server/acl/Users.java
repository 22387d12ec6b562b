package dev.mayfly.server.acl;

import dev.mayfly.server.config.Config;
import dev.mayfly.server.config.Settings;
import dev.mayfly.server.core.CommandTable;
import dev.mayfly.server.text.ByteText;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/**
 * The users of a server. Any thread may read. Changes take the monitor of the {@link Config}, since
 * they both come from settings and alter one.
 */
final class Users {
  static final String DEFAULT = "default";

  private final Config config;
  private final CommandTable table;
  private final Runnable beforeChange;
  private final Map<String, User> byName = new ConcurrentSkipListMap<>();
  private final User defaultUser;
  private String requirepass;

  /**
   * Starts with the default user alone.
   *
   * @param beforeChange runs under the monitor, before anybody can lose a right
   */
  Users(Config config, CommandTable table, Runnable beforeChange) {
    this.config = config;
    this.table = table;
    this.beforeChange = beforeChange;
    this.requirepass = config.get(Settings.REQUIREPASS);
    this.defaultUser =
        new User(DEFAULT, new Rights(table, false).with(plainDefaultRules(requirepass), false));
    byName.put(DEFAULT, defaultUser);
  }

  User defaultUser() {
    return defaultUser;
  }

  @Nullable User find(String name) {
    return byName.get(name);
  }

  /** In the order of their names. */
  List<User> all() {
    return List.copyOf(byName.values());
  }

  /** The rights of a new user after these rules. */
  Rights parse(List<String> rules) {
    return new Rights(table, opensChannels()).with(rules, opensChannels());
  }

  /** Creates a user or adds to its rules. If one is wrong, nothing changes. */
  void change(String name, List<String> rules) {
    synchronized (config) {
      User user = byName.get(name);
      put(name, user == null ? parse(rules) : user.rights.with(rules, opensChannels()));
      updateDirectives();
    }
  }

  int delete(Collection<String> names) {
    synchronized (config) {
      int deleted = 0;
      for (String name : names) {
        User user = byName.remove(name);
        if (user != null) {
          beforeChange.run();
          user.deleted = true;
          user.rights = new Rights(table, false);
          deleted++;
        }
      }
      updateDirectives();
      return deleted;
    }
  }

  /**
   * Leaves these users alone on the server, and the default one, which then follows requirepass.
   */
  void replaceAll(Map<String, Rights> users) {
    synchronized (config) {
      put(DEFAULT, users.getOrDefault(DEFAULT, plainDefault()));
      users.forEach(this::put);
      delete(
          byName.keySet().stream()
              .filter(name -> !name.equals(DEFAULT) && !users.containsKey(name))
              .toList());
    }
  }

  void followRequirepass(String password) {
    synchronized (config) {
      if (!password.equals(requirepass)) {
        requirepass = password;
        change(DEFAULT, List.of("resetpass", passwordRule(password)));
      }
    }
  }

  private void put(String name, Rights rights) {
    if (rights.isRestricted()) {
      beforeChange.run();
    }
    byName.computeIfAbsent(name, _ -> new User(name, rights)).rights = rights;
  }

  private void updateDirectives() {
    if (config.get(AclSettings.ACLFILE).isEmpty()) {
      String implied = plainDefault().describe();
      config.set(
          AclSettings.USER,
          all().stream()
              .filter(
                  user -> !user.name().equals(DEFAULT) || !user.rights.describe().equals(implied))
              .map(
                  user ->
                      List.of(
                          ByteText.decode(user.name() + " " + user.rights.describe())
                              .split(" ", -1)))
              .toList());
    }
  }

  private Rights plainDefault() {
    return parse(plainDefaultRules(requirepass));
  }

  private boolean opensChannels() {
    return config.get(AclSettings.ACL_PUBSUB_DEFAULT) == AclSettings.Channels.ALLCHANNELS;
  }

  private static List<String> plainDefaultRules(String password) {
    return List.of("on", passwordRule(password), "~*", "&*", "+@all");
  }

  private static String passwordRule(String password) {
    return password.isEmpty() ? "nopass" : ">" + ByteText.encode(password);
  }
}
