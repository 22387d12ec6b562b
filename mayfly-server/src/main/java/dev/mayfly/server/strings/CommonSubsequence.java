package dev.mayfly.server.strings;

import dev.mayfly.engine.Intent;
import dev.mayfly.engine.Key;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.WorkingMemory;
import dev.mayfly.server.resp.Reply;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** One call of LCS. Of the table of lengths it keeps two rows, and one bit for the way back. */
final class CommonSubsequence {
  private record Match(int firstStart, int secondStart, int length) {}

  private final Call call;
  private final WorkingMemory memory = new WorkingMemory();
  private final byte[] first;
  private final byte[] second;

  /** For each pair of positions whose bytes differ: whether to step back in the first string. */
  private final BitSet dropsFirst = new BitSet();

  private boolean lengthOnly;
  private boolean indexes;
  private boolean withLengths;
  private long minLength;

  CommonSubsequence(Call call) {
    this.call = call;
    this.first = string(1);
    this.second = string(2);
  }

  void reply() {
    readOptions();
    if ((first.length + 1L) * (second.length + 1L) * Integer.BYTES
        > StringCommands.maxLength(call)) {
      throw CommandError.of(
          "Insufficient memory, transient memory for LCS exceeds proto-max-bulk-len");
    }
    long rowBytes = (long) Integer.BYTES * second.length;
    long wayBackBytes = lengthOnly ? 0 : (long) first.length * second.length / Byte.SIZE;
    memory.take(2 * (rowBytes + wayBackBytes)); // two rows, and bits whose array grows by doubling
    int length = fillTable();
    if (lengthOnly) {
      call.reply().integer(length);
    } else if (indexes) {
      replyWithMatches(call.reply(), length);
    } else {
      byte[] common = new byte[length];
      for (Match match : matchesFromTheEnd()) {
        length -= match.length;
        System.arraycopy(first, match.firstStart, common, length, match.length);
      }
      call.reply().bulk(common);
    }
  }

  private byte[] string(int index) {
    Key key = call.open(index, Intent.READ);
    if (key.exists() && key.kind() != Kind.STRING) {
      throw CommandError.of("The specified keys must contain string values");
    }
    return key.exists() ? memory.copy(key.bytes()).array() : new byte[0];
  }

  private void readOptions() {
    for (int index = 3; index < call.argc(); index++) {
      if (call.arg(index).is("LEN")) {
        lengthOnly = true;
      } else if (call.arg(index).is("IDX")) {
        indexes = true;
      } else if (call.arg(index).is("WITHMATCHLEN")) {
        withLengths = true;
      } else if (call.arg(index).is("MINMATCHLEN") && index + 1 < call.argc()) {
        minLength = call.longArg(++index);
      } else {
        throw CommandError.syntax();
      }
    }
    if (lengthOnly && indexes) {
      throw CommandError.of("If you want both the length and indexes, please just use IDX.");
    }
  }

  private int fillTable() {
    int[] above = new int[second.length + 1];
    int[] row = new int[second.length + 1];
    for (int i = 0; i < first.length; i++) {
      for (int j = 0; j < second.length; j++) {
        row[j + 1] = first[i] == second[j] ? above[j] + 1 : Math.max(above[j + 1], row[j]);
        if (!lengthOnly && above[j + 1] > row[j]) {
          dropsFirst.set(i * second.length + j);
        }
      }
      int[] done = row;
      row = above;
      above = done;
    }
    return above[second.length];
  }

  private List<Match> matchesFromTheEnd() {
    List<Match> matches = new ArrayList<>();
    int i = first.length - 1;
    int j = second.length - 1;
    while (i >= 0 && j >= 0) {
      int run = 0;
      while (run <= Math.min(i, j) && first[i - run] == second[j - run]) {
        run++;
      }
      if (run > 0) {
        i -= run;
        j -= run;
        matches.add(new Match(i + 1, j + 1, run));
      } else if (dropsFirst.get(i * second.length + j)) {
        i--;
      } else {
        j--;
      }
    }
    return matches;
  }

  private void replyWithMatches(Reply reply, int length) {
    List<Match> matches = matchesFromTheEnd();
    matches.removeIf(match -> match.length < minLength);
    reply.map(2);
    reply.bulk("matches");
    reply.array(matches.size());
    for (Match match : matches) {
      reply.array(withLengths ? 3 : 2);
      for (int start : new int[] {match.firstStart, match.secondStart}) {
        reply.array(2);
        reply.integer(start);
        reply.integer(start + match.length - 1L);
      }
      if (withLengths) {
        reply.integer(match.length);
      }
    }
    reply.bulk("len");
    reply.integer(length);
  }
}
