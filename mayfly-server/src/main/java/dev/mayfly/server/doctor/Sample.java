package dev.mayfly.server.doctor;

import java.util.List;

/**
 * Keys read from a server.
 *
 * @param estimated whether some keys were left unread
 * @param elapsedMillis how long reading took: the present, on the scale of the keys' due times
 */
record Sample(List<SampledKey> keys, boolean estimated, long elapsedMillis) {}
