package dev.mayfly.engine.set;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.member.MemberType;

/** A set is like a hash without values, but for a form of its own for integers. */
public final class SetType extends MemberType {
  public static final SetType INSTANCE = new SetType();

  private SetType() {}

  @Override
  public String encoding(Key key) {
    return IntegerForm.isFormOf(key) ? "intset" : super.encoding(key);
  }
}
