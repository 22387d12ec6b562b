package dev.mayfly.engine;

import dev.mayfly.engine.hash.HashType;
import dev.mayfly.engine.list.ListType;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.engine.set.SetType;
import dev.mayfly.engine.stream.StreamType;
import dev.mayfly.engine.string.StringType;
import dev.mayfly.engine.zset.SortedSetType;

/** The implementation of each kind of value. */
final class ValueTypes {
  private ValueTypes() {}

  static ValueType of(Kind kind) {
    return switch (kind) {
      case STRING -> StringType.INSTANCE;
      case ZSET -> SortedSetType.INSTANCE;
      case LIST -> ListType.INSTANCE;
      case STREAM -> StreamType.INSTANCE;
      case HASH -> HashType.INSTANCE;
      case SET -> SetType.INSTANCE;
      default -> throw new IllegalArgumentException("No key holds a " + kind.typeName());
    };
  }
}
