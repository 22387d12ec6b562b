package dev.mayfly.server.client;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A RESP3 push: a message that the server sent unasked. */
public record Push(List<@Nullable Object> items) {}
