package dev.mayfly.server.acl;

import dev.mayfly.server.core.Account;

/** What sessions hold on to, so that they follow each change of its rights at once. */
final class User implements Account {
  private final String name;

  volatile Rights rights;
  volatile boolean deleted;

  User(String name, Rights rights) {
    this.name = name;
    this.rights = rights;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public boolean isEnabled() {
    return rights.isEnabled();
  }

  @Override
  public boolean needsPassword() {
    return rights.needsPassword();
  }

  /** Its line of ACL LIST and of the ACL file. */
  String line() {
    return "user " + name + " " + rights.describe();
  }
}
