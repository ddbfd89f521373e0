# Redraws a spinner above a composer ten times a second, as an agent at work does.
use strict;
use utf8;
use Time::HiRes qw(sleep);
binmode STDOUT, ':utf8';
$| = 1;
my @signs = split //, '✢✳✶✻✽';
my $rule = '─' x 120;
print "\e]2;✳ Claude Code\a\e[?25l", map({ "● Line $_ of what the agent said earlier.\n" } 1 .. 40), "\n" x 6;
for (my $frame = 0; ; $frame++) {
  my $seconds = int $frame / 10;
  print "\e[2K\e[1A" x 6, "\e[2K\e[G\e[33m$signs[$frame % 5] Working…\e[0m (${seconds}s)\n\n$rule\n❯ \n$rule\n  ⏸ manual mode on · esc to interrupt\n";
  sleep 0.1;
}
