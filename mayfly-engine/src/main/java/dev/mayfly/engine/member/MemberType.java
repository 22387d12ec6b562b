package dev.mayfly.engine.member;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.ValueType;
import dev.mayfly.engine.record.RecordView;
import dev.mayfly.engine.record.Storage;

/** A type whose large form is a {@link TableForm}. */
public abstract class MemberType implements ValueType {
  private static final int SAMPLED_MEMBERS = 16;

  /** Above this size the index is estimated too, since adding it up visits every segment. */
  private static final int MAX_MEASURED_INDEX = 4096;

  private static final int INDEX_BYTES_PER_MEMBER = 9;

  @Override
  public String encoding(Key key) {
    return key.isLarge() ? "hashtable" : "listpack";
  }

  @Override
  public final long footprint(Storage storage, int head) {
    TableForm members = open(storage, head);
    long sampledBytes = 0;
    int sampled = 0;
    for (members.startScan(0, SAMPLED_MEMBERS); members.next(); sampled++) {
      sampledBytes += members.memberFootprint();
    }
    long size = members.size();
    long indexBytes =
        size > MAX_MEASURED_INDEX ? size * INDEX_BYTES_PER_MEMBER : storage.index.footprint(head);
    return indexBytes + (long) ((double) sampledBytes / Math.max(1, sampled) * size);
  }

  @Override
  public final int copy(Storage from, int head, Storage to) {
    return new TableForm(to).copy(open(from, head), to, 0);
  }

  @Override
  public final boolean freeSome(Storage storage, int head) {
    RecordView member = new RecordView(storage);
    return storage.index.dismantle(
        head,
        storage.resolver,
        ref -> {
          member.load(ref);
          if (member.isLarge()) {
            storage.ropes.free(member.head());
          }
          member.free();
        });
  }

  @Override
  public final int memberTable(Storage storage, int head) {
    return head;
  }

  private static TableForm open(Storage storage, int head) {
    TableForm members = new TableForm(storage);
    members.open(storage, head);
    return members;
  }
}
