package dev.mayfly.server.acl;

import dev.mayfly.server.config.ConfigException;
import dev.mayfly.server.config.Types;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.Category;
import dev.mayfly.server.core.Command;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable;
import dev.mayfly.server.core.Flag;
import dev.mayfly.server.resp.Args;
import dev.mayfly.server.resp.Reply;
import dev.mayfly.server.text.ByteText;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The subcommands of ACL. */
final class AclCommands {
  private static final Logger LOG = LoggerFactory.getLogger(AclCommands.class);
  private static final int DEFAULT_PASSWORD_BITS = 256;
  private static final int MAX_PASSWORD_BITS = 4096;
  private static final int DEFAULT_LOG_ENTRIES = 10;

  private final Acl acl;

  AclCommands(Acl acl) {
    this.acl = acl;
  }

  void declare(CommandTable.Declarer server) {
    Flag[] anyone = {Flag.NOSCRIPT, Flag.LOADING, Flag.STALE};
    Flag[] admin = {Flag.ADMIN, Flag.NOSCRIPT, Flag.LOADING, Flag.STALE};
    server.container("acl", "Manages users and what they may do.");
    server
        .add(
            "acl|cat",
            -2,
            "[category]",
            "Lists the categories, or the commands in one.",
            AclCommands::categories)
        .flags(anyone);
    server
        .add(
            "acl|deluser",
            -3,
            "username [username ...]",
            "Deletes users, and closes their connections.",
            this::delete)
        .flags(admin);
    server
        .add(
            "acl|dryrun",
            -4,
            "username command [arg [arg ...]]",
            "Tells whether a user may run a command.",
            this::dryRun)
        .flags(admin);
    server
        .add("acl|genpass", -2, "[bits]", "Makes a random password.", AclCommands::generatePassword)
        .flags(anyone);
    server.add("acl|getuser", 3, "username", "Describes a user.", this::describe).flags(admin);
    server
        .add(
            "acl|list",
            2,
            "",
            "Gives every user's rules, as the ACL file has them.",
            call -> strings(call.reply(), acl.users.all().stream().map(User::line).toList()))
        .flags(admin);
    server
        .add("acl|load", 2, "", "Replaces all users by those of the ACL file.", this::load)
        .flags(admin);
    server
        .add(
            "acl|log",
            -2,
            "[count | RESET]",
            "Lists the latest refusals, or forgets them.",
            this::log)
        .flags(admin);
    server.add("acl|save", 2, "", "Writes all users to the ACL file.", this::save).flags(admin);
    server
        .add(
            "acl|setuser",
            -3,
            "username [rule [rule ...]]",
            "Creates a user, or adds to its rules.",
            this::change)
        .flags(admin);
    server
        .add(
            "acl|users",
            2,
            "",
            "Lists the names of the users.",
            call -> strings(call.reply(), acl.users.all().stream().map(User::name).toList()))
        .flags(admin);
    server
        .add(
            "acl|whoami",
            2,
            "",
            "Gives the name of this connection's user.",
            call -> call.reply().bulk(call.session().userName()))
        .flags(anyone);
  }

  private void change(Call call) {
    String name = call.arg(2).toString();
    if (!Selector.isOneWord(name)) {
      throw CommandError.of("Usernames can't contain spaces or null characters");
    }
    if (name.isEmpty()) {
      throw CommandError.of("Usernames can't be empty");
    }
    List<String> rules = Rights.joinSelectors(wordsFrom(call, 3));
    if (!rules.isEmpty() && Rights.isUnclosed(rules.getLast())) {
      throw CommandError.of(
          "Unmatched parenthesis in acl selector starting at '"
              + rules.getLast().split(" ", 2)[0]
              + "'.");
    }
    try {
      acl.users.change(name, rules);
    } catch (RuleException problem) {
      throw CommandError.of(
          "Error in ACL SETUSER modifier '" + problem.rule() + "': " + problem.getMessage());
    }
    acl.afterChange(call);
    call.reply().ok();
  }

  private void delete(Call call) {
    List<String> names = wordsFrom(call, 2);
    if (names.contains(Users.DEFAULT)) {
      throw CommandError.of("The 'default' user cannot be removed");
    }
    int deleted = acl.users.delete(names);
    acl.afterChange(call);
    call.reply().integer(deleted);
  }

  private void describe(Call call) {
    User user = acl.users.find(call.arg(2).toString());
    Reply reply = call.reply();
    if (user == null) {
      reply.nil();
      return;
    }
    Rights rights = user.rights;
    reply.map(7);
    reply.bulk("flags");
    reply.set(rights.flags().size());
    rights.flags().forEach(reply::bulk);
    reply.bulk("passwords");
    strings(reply, rights.passwordHashes());
    describe(reply, rights.selectors().getFirst());
    reply.bulk("selectors");
    reply.array(rights.selectors().size() - 1L);
    for (Selector selector : rights.selectors().subList(1, rights.selectors().size())) {
      reply.map(4);
      describe(reply, selector);
    }
  }

  private static void describe(Reply reply, Selector selector) {
    reply.bulk("commands");
    reply.bulk(selector.commands().describe());
    reply.bulk("keys");
    reply.bulk(selector.describeKeys());
    reply.bulk("channels");
    reply.bulk(selector.describeChannels());
    reply.bulk("databases");
    reply.bulk(selector.describeDatabases());
  }

  private void dryRun(Call call) {
    User user = acl.users.find(call.arg(2).toString());
    if (user == null) {
      throw CommandError.of("User '" + call.arg(2) + "' not found");
    }
    Args request = Args.of(wordsFrom(call, 3).toArray());
    Command command = call.core().commands().find(request);
    if (command == null || (!command.subcommands().isEmpty() && request.count() > 1)) {
      throw CommandError.of("Command '" + call.arg(3) + "' not found");
    }
    if (!command.accepts(request.count())) {
      throw CommandError.wrongArity(command);
    }
    Denial denial = acl.checker.check(user.rights, command, request, call.database());
    if (denial == null) {
      call.reply().ok();
    } else {
      call.reply().bulk(denial.explanation(user.name(), command, request));
    }
  }

  private void load(Call call) {
    requireFile();
    try {
      acl.source.load();
    } catch (ConfigException problem) {
      throw CommandError.of(ByteText.encode(String.valueOf(problem.getMessage())));
    }
    acl.afterChange(call);
    call.reply().ok();
  }

  private void save(Call call) {
    requireFile();
    try {
      acl.source.save();
    } catch (IOException e) {
      LOG.warn("Could not save the ACL file: {}", e.toString());
      throw CommandError.of(
          "There was an error trying to save the ACLs. Please check the server logs for more information");
    }
    call.reply().ok();
  }

  private void requireFile() {
    if (!acl.source.hasFile()) {
      throw CommandError.of(
          "This instance is not configured to use an ACL file. You may want to specify users via the ACL SETUSER command and then"
              + " issue a CONFIG REWRITE (assuming you have a configuration file set) in order to store users in the configuration.");
    }
  }

  private void log(Call call) {
    if (!hasOption(call)) {
      acl.log.reply(call.reply(), DEFAULT_LOG_ENTRIES);
    } else if (call.arg(2).is("RESET")) {
      acl.log.clear();
      call.reply().ok();
    } else {
      acl.log.reply(call.reply(), Math.max(0, call.longArg(2)));
    }
  }

  private static void categories(Call call) {
    if (!hasOption(call)) {
      strings(call.reply(), Arrays.stream(Category.values()).map(Types::spell).toList());
      return;
    }
    String name = call.arg(2).toString();
    Category category =
        CommandRules.category(name)
            .orElseThrow(() -> CommandError.of("Unknown category '%.128s'".formatted(name)));
    strings(
        call.reply(),
        call.core().commands().all().stream()
            .filter(command -> command.aclCategories().contains(category))
            .map(Command::name)
            .toList());
  }

  private static void generatePassword(Call call) {
    long bits = hasOption(call) ? call.longArg(2) : DEFAULT_PASSWORD_BITS;
    if (bits <= 0 || bits > MAX_PASSWORD_BITS) {
      throw CommandError.of(
          "ACL GENPASS argument must be the number of bits for the output password, a positive number up to "
              + MAX_PASSWORD_BITS);
    }
    byte[] random = new byte[Math.ceilDiv((int) bits, Byte.SIZE)];
    new SecureRandom().nextBytes(random);
    call.reply().bulk(HexFormat.of().formatHex(random).substring(0, Math.ceilDiv((int) bits, 4)));
  }

  /** For the subcommands that take one argument or none. */
  private static boolean hasOption(Call call) {
    if (call.argc() > 3) {
      throw CommandError.subcommandSyntax(call);
    }
    return call.argc() == 3;
  }

  private static List<String> wordsFrom(Call call, int first) {
    List<String> words = new ArrayList<>();
    for (int at = first; at < call.argc(); at++) {
      words.add(call.arg(at).toString());
    }
    return words;
  }

  private static void strings(Reply reply, Collection<String> texts) {
    reply.array(texts.size());
    texts.forEach(reply::bulk);
  }
}
