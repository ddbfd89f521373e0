# Asks a question whenever it gets SIGUSR1. The question holds the time at which it was printed.
use strict;
use Time::HiRes qw(time);
$| = 1;
my $due = 0;
$SIG{USR1} = sub { $due = 1 };
print "ready\n";
while (1) {
  sleep until $due;
  $due = 0;
  my $shape = $ARGV[0] eq 'marker' ? "[INPUT_REQUIRED]\nTYPE: confirm\nMESSAGE: Deploy %.0f?\n" : "Deploy %.0f? [y/N] ";
  printf $shape, time * 1000;
  <STDIN>;
  printf "done %.0f\n", time * 1000;
}
