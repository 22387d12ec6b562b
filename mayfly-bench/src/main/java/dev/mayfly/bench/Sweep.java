package dev.mayfly.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import redis.clients.jedis.args.FlushMode;

/** A suite whose rows run in turn on one server, so that it warms up only once. */
record Sweep(String name, Starter starter, List<Step> steps) implements Suite {
  /** A row. It stores whatever it needs itself, and leaves the settings as it found them. */
  record Step(String name, Action action) {
    /** The speed of a load, once {@code fill} has been sent for each of its keys. */
    static Step timing(String name, String fill, Load load) {
      return new Step(
          name,
          trial -> {
            Load.fill(trial, fill, load.keys());
            return Speed.of(trial, load).figures(name);
          });
    }
  }

  @FunctionalInterface
  interface Action {
    List<Figure> take(Trial trial) throws IOException;
  }

  @FunctionalInterface
  interface Starter {
    Trial start(Contender contender) throws IOException;
  }

  Sweep(String name, List<Step> steps) {
    this(name, Trial::new, steps);
  }

  Sweep(String name, Step... steps) {
    this(name, List.of(steps));
  }

  @Override
  public List<String> rows() {
    return steps.stream().map(Step::name).toList();
  }

  @Override
  public List<Figure> measure(Contender contender, List<String> rows) throws IOException {
    List<Figure> figures = new ArrayList<>();
    try (Trial trial = starter.start(contender)) {
      for (Step step : steps) {
        if (rows.contains(step.name)) {
          trial.client().flushAll(FlushMode.SYNC);
          figures.addAll(step.action.take(trial));
        }
      }
    }
    return figures;
  }
}
