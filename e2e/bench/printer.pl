# Prints a coloured line ten times a second, as a build does.
use strict;
$| = 1;
for (my $step = 1; ; $step++) {
  printf "\e[32mok\e[0m %d \e[36msrc/module-%d.ts\e[0m compiled in \e[1m%d ms\e[0m\n", $step, $step % 97, $step % 41;
  select undef, undef, undef, 0.1;
}
