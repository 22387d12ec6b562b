package dev.mayfly.server.config;

/** Which clients may do something risky. */
public enum Permission {
  NO,
  YES,
  LOCAL;

  public boolean allows(boolean clientIsLocal) {
    return this == YES || (this == LOCAL && clientIsLocal);
  }
}
