package dev.mayfly.server.aof;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mayfly.server.disk.Draft;
import dev.mayfly.server.rdb.DamagedDataException;
import dev.mayfly.server.text.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The files that make up the log, in the order of their replay: a base, then increments. Each has a
 * line such as {@code file appendonly.aof.1.base.rdb seq 1 type b}.
 */
record Manifest(List<Part> parts) {
  static final Manifest EMPTY = new Manifest(List.of());

  record Part(String name, long sequence, boolean isBase) {
    String line() {
      String type = isBase ? "b" : "i";
      return "file " + Words.quoteIfNeeded(name) + " seq " + sequence + " type " + type + "\n";
    }
  }

  static Manifest read(Path file) throws IOException {
    byte[] text = Files.readAllBytes(file);
    List<Part> parts = new ArrayList<>();
    for (int start = 0, end; start < text.length; start = end + 1) {
      for (end = start; end < text.length && text[end] != '\n'; ) {
        end++;
      }
      List<byte[]> words = text[start] == '#' ? List.of() : Words.split(text, start, end);
      if (words == null || words.size() % 2 != 0) {
        throw new DamagedDataException(start, "a line is not made of names and values");
      }
      if (!words.isEmpty()) {
        add(parts, words, start);
      }
    }
    if (parts.isEmpty()) {
      throw new DamagedDataException(0, "it names no file");
    }
    return new Manifest(List.copyOf(parts));
  }

  void write(Path file) throws IOException {
    Draft.replace(
        file, parts.stream().map(Part::line).collect(Collectors.joining()).getBytes(UTF_8));
  }

  /** A name for the part of that kind that comes after those here. */
  Part next(String prefix, boolean isBase) {
    long sequence =
        1
            + parts.stream()
                .filter(p -> p.isBase == isBase)
                .mapToLong(Part::sequence)
                .max()
                .orElse(0);
    return new Part(
        prefix + "." + sequence + (isBase ? ".base.rdb" : ".incr.aof"), sequence, isBase);
  }

  Manifest plus(Part increment) {
    return new Manifest(Stream.concat(parts.stream(), Stream.of(increment)).toList());
  }

  private static void add(List<Part> parts, List<byte[]> words, int offset) throws IOException {
    Map<String, String> facts = new HashMap<>();
    for (int i = 0; i < words.size(); i += 2) {
      String name = new String(words.get(i), UTF_8).toLowerCase(Locale.ROOT);
      facts.put(name, new String(words.get(i + 1), UTF_8));
    }
    String name = facts.getOrDefault("file", "");
    String sequence = facts.getOrDefault("seq", "");
    String type = facts.getOrDefault("type", "");
    if (!name.matches("[^/\\\\\0]+") || !sequence.matches("\\d{1,18}") || !type.matches("[bih]")) {
      throw new DamagedDataException(offset, "a line lacks a plain file name, a seq or a type");
    }
    Part part = new Part(name, Long.parseLong(sequence), type.equals("b"));
    if (part.isBase) {
      if (!parts.isEmpty() && parts.getFirst().isBase) {
        throw new DamagedDataException(offset, "it names two base files");
      }
      parts.addFirst(part);
    } else if (type.equals("i")) {
      if (parts.stream().anyMatch(other -> !other.isBase && other.sequence >= part.sequence)) {
        throw new DamagedDataException(offset, "its increments are out of order");
      }
      parts.add(part);
    }
  }
}
