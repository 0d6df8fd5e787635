(** The model and the claims. To know what is proved, read this file alone:
    Theorems.v proves each claim under the same name. *)

From Coq Require Import Reals List.
Import ListNotations.
Open Scope R_scope.

Definition sum {A} (l : list A) (f : A -> R) : R := fold_right (fun a s => f a + s) 0 l.

(** * The model *)

(** The arms are 0, ..., arms - 1. One of them, the odd arm, wins with probability alpha and
    the others with probability beta. Arm i is the odd one with probability [prior i]. *)
Record bandit := { arms : nat; alpha : R; beta : R; prior : nat -> R }.

Definition valid (B : bandit) : Prop :=
  (2 <= arms B)%nat /\ 0 <= alpha B <= 1 /\ 0 <= beta B <= 1 /\
  (forall i, (i < arms B)%nat -> 0 <= prior B i) /\ sum (seq 0 (arms B)) (prior B) = 1.

(** A history lists the pulls so far, the latest first: the arm, and whether it won. *)
Definition history := list (nat * bool).

Definition wins (h : history) : nat := length (filter snd h).

Definition chance (B : bandit) (odd arm : nat) (won : bool) : R :=
  let rate := if odd =? arm then alpha B else beta B in
  if won then rate else 1 - rate.

(** The probability that [odd] is the odd arm and that the pulls in [h] turn out as listed. *)
Fixpoint joint (B : bandit) (h : history) (odd : nat) : R :=
  match h with
  | [] => prior B odd
  | (arm, won) :: earlier => chance B odd arm won * joint B earlier odd
  end.

Definition probability (B : bandit) (h : history) : R := sum (seq 0 (arms B)) (joint B h).

(** A strategy is any function from histories to arms. *)
Definition strategy := history -> nat.

Definition legal (B : bandit) (s : strategy) : Prop := forall h, (s h < arms B)%nat.

(** The 2^n histories that n pulls of [s] can produce. *)
Fixpoint outcomes (s : strategy) (n : nat) : list history :=
  match n with
  | O => [ [] ]
  | S n => flat_map (fun h => [(s h, true) :: h; (s h, false) :: h]) (outcomes s n)
  end.

(** E phi(x + S_n) and P(S_n >= k), where S_n counts the wins and x is the initial fund. *)
Definition expected_utility (B : bandit) (s : strategy) (n : nat) (x : R) (phi : R -> R) : R :=
  sum (outcomes s n) (fun h => probability B h * phi (x + INR (wins h))).

Definition at_least (B : bandit) (s : strategy) (n k : nat) : R :=
  sum (outcomes s n) (fun h => if k <=? wins h then probability B h else 0).

Definition optimal (B : bandit) (s : strategy) (n : nat) (x : R) (phi : R -> R) : Prop :=
  forall other, legal B other -> expected_utility B other n x phi <= expected_utility B s n x phi.

(** A myopic strategy pulls an arm of greatest expected next payoff. It may break ties in any
    way, and may pull any arm after a history of probability 0. *)
Definition next_payoff (B : bandit) (h : history) (arm : nat) : R :=
  probability B ((arm, true) :: h) / probability B h.

Definition myopic (B : bandit) (s : strategy) : Prop :=
  legal B s /\
  forall h arm, 0 < probability B h -> (arm < arms B)%nat ->
    next_payoff B h arm <= next_payoff B h (s h).

Definition nondecreasing (phi : R -> R) : Prop := forall x y, x <= y -> phi x <= phi y.

(** * Claims for any number of arms *)

Definition total_probability : Prop :=
  forall B s n, valid B -> sum (outcomes s n) (probability B) = 1.

Definition myopic_exists : Prop :=
  forall B, valid B -> exists s, myopic B s.

Definition myopic_is_optimal : Prop :=
  forall B s n x phi, valid B -> myopic B s -> nondecreasing phi -> optimal B s n x phi.

Definition myopic_maximises_tails : Prop :=
  forall B s other n k, valid B -> myopic B s -> legal B other ->
    at_least B other n k <= at_least B s n k.

(** * Claims for two arms *)

(** Arm 0 is X and arm 1 is Y. With probability xi, X has rate a and Y has rate b. *)
Definition two_arms (a b xi : R) : bandit :=
  {| arms := 2; alpha := a; beta := b; prior := fun i => if i =? 0 then xi else 1 - xi |}.

Definition two_arms_myopic_is_optimal : Prop :=
  forall a b xi s n x phi, 0 <= a <= 1 -> 0 <= b <= 1 -> 0 <= xi <= 1 ->
    myopic (two_arms a b xi) s -> nondecreasing phi -> optimal (two_arms a b xi) s n x phi.

(** The strategy M^n, condition (I) and Theorem 4.1 of Chen, Lin and Zhang, "A confirmation of
    a conjecture on Feldman's two-armed bandit problem", for Bernoulli arms. The equivalence holds
    for each horizon separately. The quotient is 0 / 0 only after a history of probability 0,
    where the choice of arm has no effect on any value. *)
Definition likeliest (B : bandit) : strategy :=
  fun h => if Rle_dec (1 / 2) (joint B h 0 / probability B h) then 0%nat else 1%nat.

Definition condition_I (a b : R) (phi : R -> R) : Prop :=
  forall u, a * phi (u + 1) + (1 - a) * phi u >= b * phi (u + 1) + (1 - b) * phi u.

Definition likeliest_optimal_iff_condition_I : Prop :=
  forall a b n phi, 0 <= a <= 1 -> 0 <= b <= 1 -> (1 <= n)%nat ->
    (forall xi x, 0 <= xi <= 1 ->
       optimal (two_arms a b xi) (likeliest (two_arms a b xi)) n x phi)
    <-> condition_I a b phi.

(** * Counterexamples: neither hypothesis of [myopic_is_optimal] can be dropped *)

Definition example : bandit := two_arms (7 / 10) (2 / 5) (3 / 5).

Definition exactly_one (x : R) : R := if Req_EM_T x 1 then 1 else 0.

Definition myopic_fails_for_exactly_one_win : Prop :=
  valid example /\
  (forall s, myopic example s -> expected_utility example s 2 0 exactly_one = 231 / 500) /\
  (exists s, legal example s /\ expected_utility example s 2 0 exactly_one = 27 / 50).

(** Start with X, stay after a win and switch after a loss. *)
Definition play_the_winner : strategy :=
  fun h => match h with
           | [] | (O, true) :: _ | (S _, false) :: _ => 0%nat
           | _ => 1%nat
           end.

Definition play_the_winner_is_worse : Prop :=
  legal example play_the_winner /\
  at_least example play_the_winner 3 2 = 622 / 1000 /\
  (forall s, myopic example s -> at_least example s 3 2 = 631 / 1000).
