package dev.mayfly.server.acl;

import dev.mayfly.server.config.Setting;
import dev.mayfly.server.config.Types;
import java.util.List;

/** The settings of access control. */
public final class AclSettings {
  /** The channels that a new user or selector starts with. */
  public enum Channels {
    RESETCHANNELS,
    ALLCHANNELS
  }

  /**
   * Once the server runs, this follows the users, with hashes for passwords, for CONFIG REWRITE.
   */
  public static final Setting<List<List<String>>> USER =
      Setting.of(
              "user",
              Types.<List<String>>repeated(
                  "name rule ...", words -> List.of(List.copyOf(words)), words -> words),
              List.of(),
              "An [ACL user](acl.md) and its rules. Repeat it for each user.")
          .immutable()
          .hide();

  public static final Setting<String> ACLFILE =
      Setting.of("aclfile", Types.text(), "", "A file of users, in place of `user` directives.")
          .immutable();

  public static final Setting<Channels> ACL_PUBSUB_DEFAULT =
      Setting.of(
          "acl-pubsub-default",
          Types.choice(Channels.class),
          Channels.RESETCHANNELS,
          "Whether a new user or selector starts with no channels or with all.");

  public static final Setting<Long> ACLLOG_MAX_LEN =
      Setting.of(
          "acllog-max-len",
          Types.longInteger(0, Long.MAX_VALUE),
          128L,
          "The entries that ACL LOG keeps.");

  private AclSettings() {}
}
