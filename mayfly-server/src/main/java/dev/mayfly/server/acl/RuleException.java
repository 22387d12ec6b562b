package dev.mayfly.server.acl;

/** A rule that cannot be applied. The message never holds the rule, which may be a password. */
final class RuleException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String rule;

  RuleException(String rule, String reason) {
    super(reason, null, false, false);
    this.rule = rule;
  }

  static RuleException syntax(String rule) {
    return new RuleException(rule, "Syntax error");
  }

  /** For the client that has just sent it, and nobody else. */
  String rule() {
    return rule;
  }

  /** Fit for a log: it names the rule only if that is about commands. */
  String describe() {
    return rule.startsWith("+") || rule.startsWith("-")
        ? "Error in applying operation '" + rule + "': " + getMessage()
        : String.valueOf(getMessage());
  }
}
