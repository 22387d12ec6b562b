/** An example shop. {@link dev.mayfly.shop.Shop} holds all its caching. */
@NullMarked
package dev.mayfly.shop;

import org.jspecify.annotations.NullMarked;
