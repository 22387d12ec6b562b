package dev.mayfly.server.introspect;

import static dev.mayfly.server.core.Flag.ADMIN;
import static dev.mayfly.server.core.Flag.ALL_SHARDS;
import static dev.mayfly.server.core.Flag.LOADING;
import static dev.mayfly.server.core.Flag.NOSCRIPT;
import static dev.mayfly.server.core.Flag.STALE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mayfly.server.config.Catalog;
import dev.mayfly.server.config.Config;
import dev.mayfly.server.config.ConfigException;
import dev.mayfly.server.config.Directive;
import dev.mayfly.server.config.Setting;
import dev.mayfly.server.config.Setting.Mutability;
import dev.mayfly.server.config.Settings;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Group;
import dev.mayfly.server.text.ByteText;
import dev.mayfly.server.text.Glob;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** CONFIG. A change locks every shard, so no command sees some of its settings without the rest. */
public final class ConfigCommands {
  private ConfigCommands() {}

  public static void install(Core core) {
    CommandTable.Declarer server = core.commands().group(Group.SERVER);
    server.container("config", "Reads and changes settings.");
    server
        .add(
            "config|get",
            -3,
            "pattern [pattern ...]",
            "Gives the settings whose names match.",
            ConfigCommands::get)
        .flags(ADMIN, NOSCRIPT, LOADING, STALE);
    server
        .add(
            "config|set",
            -4,
            "name value [name value ...]",
            "Changes all of the settings, or none.",
            ConfigCommands::set)
        .flags(ADMIN, NOSCRIPT, LOADING, STALE, ALL_SHARDS);
    server
        .add(
            "config|rewrite",
            2,
            "",
            "Makes the config file give the present values.",
            ConfigCommands::rewrite)
        .flags(ADMIN, NOSCRIPT, LOADING, STALE);
    server
        .add("config|resetstat", 2, "", "Zeroes the counters of INFO.", ConfigCommands::resetStats)
        .flags(ADMIN, NOSCRIPT, LOADING, STALE, ALL_SHARDS);
  }

  private static void get(Call call) {
    Map<String, Setting<?>> found = new LinkedHashMap<>();
    for (int at = 2; at < call.argc(); at++) {
      String pattern = call.arg(at).toString();
      // An exact name is answered in the client's own spelling, as Valkey does.
      Catalog.find(pattern)
          .ifPresentOrElse(
              setting -> found.put(pattern, setting), () -> addMatches(pattern, found));
    }
    Set<String> seen = new HashSet<>();
    found.keySet().removeIf(name -> !seen.add(name.toLowerCase(Locale.ROOT)));
    call.reply().map(found.size());
    found.forEach(
        (name, setting) -> {
          call.reply().bulk(name);
          call.reply().bulk(call.core().config().format(setting).getBytes(UTF_8));
        });
  }

  private static void addMatches(String pattern, Map<String, Setting<?>> found) {
    for (Setting<?> setting : Catalog.all()) {
      for (String name : setting.names()) {
        if (!setting.isHidden() && Glob.matchesIgnoringCase(pattern, name)) {
          found.put(name, setting);
        }
      }
    }
  }

  private static void set(Call call) {
    if (call.argc() % 2 != 0) {
      throw CommandError.syntax();
    }
    List<Setting<?>> settings = settable(call);
    Config.Change change = call.core().config().change();
    int pair = 0;
    try {
      for (; pair < settings.size(); pair++) {
        byte[] value = call.arg(nameIndex(pair) + 1).toString().getBytes(ISO_8859_1);
        change.parse(settings.get(pair), Directive.decode(value));
      }
      change.commit();
    } catch (ConfigException refusal) {
      Setting<?> culprit =
          pair < settings.size() ? settings.get(pair) : change.vetoed().orElseThrow();
      throw failure(call.arg(nameIndex(settings.indexOf(culprit))).toString(), asBytes(refusal));
    }
    call.reply().ok();
  }

  /** The settings that the call names, in order, provided that this client may change them all. */
  private static List<Setting<?>> settable(Call call) {
    boolean trusted =
        call.core()
            .config()
            .get(Settings.ENABLE_PROTECTED_CONFIGS)
            .allows(call.session().isLocal());
    List<Setting<?>> settings = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (int pair = 0; nameIndex(pair) < call.argc(); pair++) {
      String name = call.arg(nameIndex(pair)).toString();
      Setting<?> setting =
          Catalog.find(name)
              .orElseThrow(
                  () ->
                      CommandError.of(
                          "Unknown option or number of arguments for CONFIG SET - '" + name + "'"));
      if (setting.mutability() == Mutability.IMMUTABLE) {
        throw failure(name, "can't set immutable config");
      }
      if (setting.mutability() == Mutability.PROTECTED && !trusted) {
        throw failure(name, "can't set protected config");
      }
      if (!names.add(name.toLowerCase(Locale.ROOT))) {
        throw failure(name, "duplicate parameter");
      }
      settings.add(setting);
    }
    return settings;
  }

  private static void rewrite(Call call) {
    try {
      call.core().config().rewrite();
    } catch (ConfigException failure) {
      throw CommandError.of(asBytes(failure));
    }
    call.reply().ok();
  }

  private static void resetStats(Call call) {
    call.core().stats().reset();
    call.reply().ok();
  }

  private static int nameIndex(int pair) {
    return 2 + 2 * pair;
  }

  private static CommandError failure(String name, String reason) {
    return CommandError.of(
        "CONFIG SET failed (possibly related to argument '" + name + "') - " + reason);
  }

  private static String asBytes(ConfigException failure) {
    return ByteText.encode(String.valueOf(failure.getMessage()));
  }
}
