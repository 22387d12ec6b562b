package dev.mayfly.server.config;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One server's values of the settings. Any thread may read, at the cost of an array load. Changes
 * take this object's monitor and call the watchers under it, on the changing thread.
 */
public final class Config {
  /** Several changes that take effect together or not at all. */
  public final class Change {
    private final Map<Setting<?>, Object> proposed = new LinkedHashMap<>();
    private @Nullable Setting<?> vetoed;

    /** Adds a value as CONFIG SET gives it. It is checked at once. */
    public <T> Change parse(Setting<T> setting, String text) {
      Type<T> type = setting.type();
      return put(setting, type.parse(Directive.wordsFor(type, List.of(text)), get(setting)));
    }

    public <T> Change put(Setting<T> setting, T value) {
      proposed.put(setting, value);
      return this;
    }

    /** Applies the changes. If a watcher throws, those already told are told the old values. */
    public void commit() {
      synchronized (Config.this) {
        Object[] before = values;
        Object[] after = before.clone();
        proposed.forEach((setting, value) -> after[setting.index] = value);
        values = after;
        List<Watcher<?>> told = new ArrayList<>();
        for (Watcher<?> watcher : watchers) {
          int index = watcher.setting.index;
          if (!after[index].equals(before[index])) {
            try {
              watcher.tell(Config.this);
            } catch (RuntimeException veto) {
              vetoed = watcher.setting;
              values = before;
              told.forEach(earlier -> earlier.tell(Config.this));
              throw veto;
            }
            told.add(watcher);
          }
        }
      }
    }

    /** The setting whose watcher made {@link #commit} fail. */
    public Optional<Setting<?>> vetoed() {
      return Optional.ofNullable(vetoed);
    }
  }

  private record Watcher<T>(Setting<T> setting, Consumer<T> action) {
    void tell(Config config) {
      action.accept(config.get(setting));
    }
  }

  private final List<Watcher<?>> watchers = new CopyOnWriteArrayList<>();
  private final Set<Setting<?>> directed = new HashSet<>();
  private volatile Object[] values = Catalog.all().stream().map(Setting::defaultValue).toArray();
  private volatile @Nullable Path file;

  private Config() {}

  public static Config defaults() {
    return new Config();
  }

  /**
   * Reads a config file, which {@link #rewrite} will write to.
   *
   * @throws ConfigException naming the line that is wrong
   */
  public static Config load(Path file) {
    Config config = new Config();
    config.file = file.toAbsolutePath();
    new ConfigReader(config).readFile(file);
    return config;
  }

  /**
   * Reads Valkey's command line: a file if any, then flags such as {@code --port 7000}.
   *
   * @throws ConfigException naming the line or flag that is wrong
   */
  public static Config fromArguments(List<String> arguments) {
    boolean hasFile = !arguments.isEmpty() && !arguments.getFirst().startsWith("-");
    Config config = hasFile ? load(Types.parsePath(arguments.getFirst())) : defaults();
    new ConfigReader(config).readFlags(arguments.subList(hasFile ? 1 : 0, arguments.size()));
    return config;
  }

  @SuppressWarnings("unchecked") // Only Change.put stores values, and its signature ties the types.
  public <T> T get(Setting<T> setting) {
    return (T) values[setting.index];
  }

  /** The value as CONFIG GET shows it. */
  public <T> String format(Setting<T> setting) {
    return setting.type().format(get(setting));
  }

  /**
   * Calls {@code watcher} now and after each change. It may throw {@link ConfigException} to veto
   * the change, and must then have changed nothing itself.
   */
  public synchronized <T> void watch(Setting<T> setting, Consumer<T> watcher) {
    watcher.accept(get(setting));
    watchers.add(new Watcher<>(setting, watcher));
  }

  /** Sets a value from code, immutable or not, as when a command changes what a setting says. */
  public <T> Config set(Setting<T> setting, T value) {
    change().put(setting, value).commit();
    return this;
  }

  public Change change() {
    return new Change();
  }

  /** Sets a value as a line of the config file would. */
  public synchronized Config with(String name, String... words) {
    direct(
        Catalog.find(name).orElseThrow(() -> new ConfigException("no setting has this name")),
        List.of(words));
    return this;
  }

  /** The file that the server was started with. */
  public Optional<Path> file() {
    return Optional.ofNullable(file);
  }

  /** Makes the config file give the present values, and leaves the rest of it as it is. */
  public synchronized void rewrite() {
    ConfigRewriter.rewrite(
        this,
        file()
            .orElseThrow(() -> new ConfigException("The server is running without a config file")));
  }

  private <T> void direct(Setting<T> setting, List<String> given) {
    Type<T> type = setting.type();
    List<String> words = Directive.wordsFor(type, given);
    T current = get(setting);
    set(
        setting,
        directed.contains(setting) ? type.append(words, current) : type.parse(words, current));
    directed.add(setting);
  }
}
