package dev.mayfly.server.introspect;

import dev.mayfly.engine.bytes.Decimal;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.Command;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.Flag;
import dev.mayfly.server.core.KeySpec;
import dev.mayfly.server.resp.Args;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** COMMAND GETKEYS and GETKEYSANDFLAGS: the keys of a request that is not run. */
final class CommandKeys {
  private record Use(Slice key, String flags) {}

  private CommandKeys() {}

  static void getKeys(Call call) {
    List<Use> uses = usesOf(call);
    call.reply().array(uses.size());
    uses.forEach(use -> call.reply().bulk(use.key));
  }

  static void getKeysAndFlags(Call call) {
    List<Use> uses = usesOf(call);
    call.reply().array(uses.size());
    for (Use use : uses) {
      call.reply().array(2);
      call.reply().bulk(use.key);
      CommandInfo.writeKeyFlags(call.reply(), use.flags);
    }
  }

  private static List<Use> usesOf(Call call) {
    Args request = new Args();
    IntStream.range(2, call.argc()).forEach(at -> request.add(call.arg(at)));
    Command command = call.core().commands().find(request);
    if (command == null || (!command.subcommands().isEmpty() && request.count() > 1)) {
      throw CommandError.of("Invalid command specified");
    }
    if (command.keySpecs().stream().allMatch(KeySpec::namesChannels)) {
      throw CommandError.of("The command has no key arguments");
    }
    if (!command.accepts(request.count())) {
      throw CommandError.of("Invalid number of arguments specified for command");
    }
    List<Use> uses = new ArrayList<>();
    if (command.keySpecs().stream().allMatch(spec -> hasSoundCount(spec, request))) {
      for (KeySpec spec : command.keySpecs()) {
        String flags =
            command
                .keyFlags(spec, request)
                .replace(" variable_flags", "")
                .replace(" incomplete", "");
        int first = spec.first(request);
        for (int at = first, end = spec.end(request, first); at < end; at += spec.step()) {
          uses.add(new Use(request.get(at), flags));
        }
      }
    }
    if (uses.isEmpty() && !command.has(Flag.NO_MANDATORY_KEYS)) {
      throw CommandError.of("Invalid arguments specified for command");
    }
    return uses;
  }

  private static boolean hasSoundCount(KeySpec spec, Args request) {
    if (spec.form() != KeySpec.Form.COUNTED) {
      return true;
    }
    long keys = spec.index() < request.count() ? Decimal.parse(request.get(spec.index())) : 0;
    return keys > 0 && keys <= (request.count() - spec.index() - 1) / spec.step();
  }
}
