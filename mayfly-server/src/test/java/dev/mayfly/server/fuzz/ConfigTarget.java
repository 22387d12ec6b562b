package dev.mayfly.server.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.server.config.Catalog;
import dev.mayfly.server.config.Config;
import dev.mayfly.server.config.ConfigException;
import dev.mayfly.server.config.Setting;
import dev.mayfly.server.text.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A config file, for no server. What CONFIG GET would show of it, CONFIG SET must take back. */
final class ConfigTarget implements Target {
  private final Path file;

  ConfigTarget(Path folder) {
    file = folder.resolve("mayfly.conf");
  }

  @Override
  public List<String> seeds() {
    List<String> seeds =
        new ArrayList<>(
            List.of(
                "\357\273\277# note\r\nMAXMEMORY 1GB\r\nmaxmemory-policy allkeys-lfu\r\n",
                "save 60 1\nsave \"300 10\"\nbind 127.0.0.1 -::1\nmaxmemory-clients 10%\n",
                "client-output-buffer-limit pubsub 32mb 8mb 60\nnotify-keyspace-events KEAx\n",
                "requirepass \"a\\x41 b\"\nuser alice on >secret ~k* +@read\nunixsocketperm 700\n",
                "rule a: ttl 5m jitter 12.5% sliding\nrule \"\" maxttl 7d jitter 500ms keepttl\n",
                "rule 'b c' ttl 30 noevict expirelog gone\nlatency-tracking-info-percentiles 50 99.9\n",
                "replicaof example.invalid 6379\ntls-protocols \"TLSv1.2 TLSv1.3\"\n"));
    Config defaults = Config.defaults();
    Catalog.declared().stream()
        .filter(setting -> !defaults.format(setting).isEmpty() && !setting.name().equals("dir"))
        .forEach(setting -> seeds.add(setting.name() + " " + defaults.format(setting) + "\n"));
    return seeds;
  }

  @Override
  public boolean run(String input) throws IOException {
    if (input.replace("\357\273\277", "").lines().anyMatch(ConfigTarget::isInclude)) {
      return false; // it could name any file on the machine
    }
    Files.writeString(file, input, ISO_8859_1);
    Config config;
    try {
      config = Config.load(file);
    } catch (ConfigException refusal) {
      return false;
    }
    for (Setting<?> setting : Catalog.declared()) {
      if (!setting.isHidden() && !config.get(setting).equals(setting.defaultValue())) {
        String shown = config.format(setting);
        Config copy = Config.defaults();
        copy.change().parse(setting, shown).commit();
        assertThat(copy.format(setting)).as(setting.name()).isEqualTo(shown);
      }
    }
    return true;
  }

  private static boolean isInclude(String line) {
    List<byte[]> words = Words.split(line.getBytes(ISO_8859_1), 0, line.length());
    return words != null
        && !words.isEmpty()
        && new String(words.getFirst(), UTF_8).equalsIgnoreCase("include");
  }
}
