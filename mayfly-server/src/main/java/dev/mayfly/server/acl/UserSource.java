package dev.mayfly.server.acl;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.mayfly.server.config.Config;
import dev.mayfly.server.config.ConfigException;
import dev.mayfly.server.config.ConfigText;
import dev.mayfly.server.config.Settings;
import dev.mayfly.server.disk.Draft;
import dev.mayfly.server.text.ByteText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Where users are kept: the ACL file, or the {@code user} directives. No error shows a password.
 */
final class UserSource {
  private final Config config;
  private final Users users;

  UserSource(Config config, Users users) {
    this.config = config;
    this.users = users;
  }

  boolean hasFile() {
    return !config.get(AclSettings.ACLFILE).isEmpty();
  }

  /**
   * Replaces all users, or none.
   *
   * @throws ConfigException naming each line that is wrong
   */
  void load() {
    if (hasFile() && !config.get(AclSettings.USER).isEmpty()) {
      throw new ConfigException(
          "aclfile and user directives cannot be used together: keep the users in one place");
    }
    synchronized (config) {
      users.replaceAll(hasFile() ? readFile() : readDirectives());
    }
  }

  void save() throws IOException {
    synchronized (config) {
      String text =
          users.all().stream().map(user -> user.line() + "\n").collect(Collectors.joining());
      Path file = file();
      Draft.replace(Files.exists(file) ? file.toRealPath() : file, text.getBytes(ISO_8859_1));
    }
  }

  private Path file() {
    return config.get(Settings.DIR).resolve(config.get(AclSettings.ACLFILE));
  }

  private Map<String, Rights> readDirectives() {
    Map<String, Rights> found = new HashMap<>();
    for (List<String> words : config.get(AclSettings.USER)) {
      try {
        add(words.stream().map(ByteText::encode).toList(), found);
      } catch (RuleException problem) {
        throw new ConfigException(
            "user " + words.getFirst() + ": " + ByteText.decode(problem.describe()), problem);
      }
    }
    return found;
  }

  private Map<String, Rights> readFile() {
    Map<String, Rights> found = new HashMap<>();
    StringBuilder problems = new StringBuilder();
    int number = 0;
    for (String line : lines()) {
      String place = config.get(AclSettings.ACLFILE) + ":" + ++number;
      List<String> words =
          Arrays.stream(line.split("[ \t]+", -1)).filter(word -> !word.isEmpty()).toList();
      if (words.isEmpty() || words.getFirst().startsWith("#")) {
        continue;
      }
      try {
        if (words.size() < 2 || !words.getFirst().equalsIgnoreCase("user")) {
          problems
              .append(place)
              .append(" should start with user keyword followed by the username. ");
        } else {
          add(words.subList(1, words.size()), found);
        }
      } catch (RuleException problem) {
        problems
            .append(place)
            .append(": ")
            .append(ByteText.decode(problem.describe()))
            .append(". ");
      }
    }
    if (!problems.isEmpty()) {
      throw new ConfigException(
          problems
              + "WARNING: ACL errors detected, no change to the previously active ACL rules was performed");
    }
    return found;
  }

  private List<String> lines() {
    try {
      return ConfigText.read(file()).lines();
    } catch (IOException e) {
      throw new ConfigException(
          "Error loading ACLs, opening file '"
              + config.get(AclSettings.ACLFILE)
              + "': "
              + ConfigText.reason(e),
          e);
    }
  }

  private void add(List<String> nameAndRules, Map<String, Rights> found) {
    String name = nameAndRules.getFirst();
    if (name.isEmpty() || !Selector.isOneWord(name)) {
      throw new RuleException("", "Spaces not allowed in ACL usernames");
    }
    if (found.put(name, users.parse(nameAndRules.subList(1, nameAndRules.size()))) != null) {
      throw new RuleException("", "Duplicate user '" + name + "' found");
    }
  }
}
