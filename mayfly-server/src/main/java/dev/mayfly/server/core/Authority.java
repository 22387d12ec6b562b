package dev.mayfly.server.core;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.server.resp.Args;
import java.util.List;

/** What other features ask of access control. It is one of the core's services. */
public interface Authority {
  /** Makes the call's session this user's, or throws {@link CommandError}. */
  void logIn(Call call, Slice name, Slice password);

  /** Makes the session that of the first enabled user of these names, or else logs a refusal. */
  void logInAsCertified(Session session, List<String> names);

  boolean hasUser(String name);

  /** Whether the session's user may run this request, which may lack words. */
  boolean permits(Session session, Command command, Args args);

  /** Whether the call may read keys that its arguments do not name. */
  boolean mayReadAnyKey(Call call);
}
