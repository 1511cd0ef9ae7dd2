/** For tests of your own sinks and pipelines: scripted and recorded sources, a contract, throwaway servers. */
@NullMarked
package dev.tailrace.testkit;

import org.jspecify.annotations.NullMarked;
