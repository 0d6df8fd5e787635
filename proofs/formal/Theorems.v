(** Each claim of Statement.v, with its proof and the axioms on which that rests. *)

From EveryHorizon Require Statement.
From EveryHorizon Require Import Optimality TwoArms Counterexamples.

Theorem total_probability : Statement.total_probability.
Proof. exact probabilities_sum_to_one. Qed.
Print Assumptions total_probability.

Theorem myopic_exists : Statement.myopic_exists.
Proof. exact some_strategy_is_myopic. Qed.
Print Assumptions myopic_exists.

Theorem myopic_is_optimal : Statement.myopic_is_optimal.
Proof. exact myopic_optimal. Qed.
Print Assumptions myopic_is_optimal.

Theorem myopic_maximises_tails : Statement.myopic_maximises_tails.
Proof. exact myopic_tails. Qed.
Print Assumptions myopic_maximises_tails.

Theorem two_arms_myopic_is_optimal : Statement.two_arms_myopic_is_optimal.
Proof. exact two_arms_optimal. Qed.
Print Assumptions two_arms_myopic_is_optimal.

Theorem likeliest_optimal_iff_condition_I : Statement.likeliest_optimal_iff_condition_I.
Proof. exact likeliest_criterion. Qed.
Print Assumptions likeliest_optimal_iff_condition_I.

Theorem myopic_fails_for_exactly_one_win : Statement.myopic_fails_for_exactly_one_win.
Proof. exact exactly_one_win. Qed.
Print Assumptions myopic_fails_for_exactly_one_win.

Theorem play_the_winner_is_worse : Statement.play_the_winner_is_worse.
Proof. exact another_strategy. Qed.
Print Assumptions play_the_winner_is_worse.
