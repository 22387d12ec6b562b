package dev.mayfly.server.fuzz;

import java.io.IOException;
import java.util.List;

/**
 * A parser under test. Inputs are strings with a char for each byte. An input may be refused in the
 * documented way, and anything else that {@link #run} throws is a fault.
 */
public interface Target extends AutoCloseable {
  /** Sound inputs to start from. */
  List<String> seeds();

  /** Says whether the parser accepted the input. */
  boolean run(String input) throws IOException;

  @Override
  default void close() throws IOException {}
}
