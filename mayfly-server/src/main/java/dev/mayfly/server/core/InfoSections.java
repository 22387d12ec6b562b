package dev.mayfly.server.core;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What INFO can show. Features add their fields while the server is being put together. */
public final class InfoSections {
  /**
   * Sets some fields of a section, while every shard is locked. A later value replaces an earlier.
   */
  public interface Source {
    void fill(Call call, Map<String, Object> fields);
  }

  private final Map<String, List<Source>> sections = new LinkedHashMap<>();

  InfoSections() {
    for (String title :
        List.of(
            "Server",
            "Clients",
            "Memory",
            "Persistence",
            "Stats",
            "Replication",
            "CPU",
            "Modules",
            "Commandstats",
            "Errorstats",
            "Latencystats",
            "Cluster",
            "Keyspace")) {
      sections.put(title, new ArrayList<>());
    }
  }

  public void add(String title, Source source) {
    sections.computeIfAbsent(title, unused -> new ArrayList<>()).add(source);
  }

  public List<String> titles() {
    return List.copyOf(sections.keySet());
  }

  public Map<String, Object> read(String title, Call call) {
    Map<String, Object> fields = new LinkedHashMap<>();
    sections.getOrDefault(title, List.of()).forEach(source -> source.fill(call, fields));
    return fields;
  }
}
