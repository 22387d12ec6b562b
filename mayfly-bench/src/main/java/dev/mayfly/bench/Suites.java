package dev.mayfly.bench;

import java.util.List;

/** Every suite, in the order that they run. */
final class Suites {
  static final List<Suite> ALL =
      List.of(
          // One line each. A family of suites is declared in a class of its own.
          StringSuites.STRINGS,
          CommandSuite.SUITE,
          RangeSuites.VALUES,
          RangeSuites.CONNECTIONS,
          RangeSuites.KEYSPACE,
          RangeSuites.START,
          MessageSuite.SUITE,
          TlsSuite.SUITE,
          StringSuites.EVICTING,
          RuleSuite.SUITE,
          Observing.SUITE,
          StringSuites.MEMORY,
          HashAndSetSuites.HASHES,
          HashAndSetSuites.SETS,
          HashAndSetSuites.MEMORY,
          QueueSuites.LISTS,
          QueueSuites.STREAMS,
          QueueSuites.MEMORY,
          ScriptSuites.SCRIPTS,
          LibrarySuite.SUITE,
          Scaling.SUITE,
          EmbeddingSuite.SUITE,
          SortedSetSuites.SORTED_SETS,
          SortedSetSuites.GEO,
          SortedSetSuites.HYPERLOGLOG,
          SortedSetSuites.BITMAPS,
          SortedSetSuites.MEMORY,
          PersistenceSuite.SUITE,
          MemoryBound.SUITE,
          Expiry.SUITE);

  private Suites() {}
}
