(** From the Bellman recursion to strategies and sums over outcomes. *)

From Coq Require Import Reals List Lia Lra.
From EveryHorizon Require Import Statement Finite Bellman.

Lemma probability_split B h i :
  probability B ((i, true) :: h) + probability B ((i, false) :: h) = probability B h.
Proof. apply (mass_split B i (joint B h)). Qed.

Lemma probability_of_win B h i : (i < arms B)%nat ->
  probability B ((i, true) :: h) = beta B * probability B h + (alpha B - beta B) * joint B h i.
Proof. apply (mass_of_win B i (joint B h)). Qed.

Lemma probabilities_sum_to_one : total_probability.
Proof.
  intros B s n HB. induction n as [|n IH]; simpl.
  - rewrite Rplus_0_r. apply HB.
  - rewrite sum_pairs, <- IH. apply sum_eq. intros. apply probability_split.
Qed.

Lemma joint_nonneg B h i : valid B -> (i < arms B)%nat -> 0 <= joint B h i.
Proof.
  intros HB Hi. induction h as [|[arm won] h IH]; simpl; [now apply HB |].
  apply Rmult_le_pos; auto using chance_nonneg.
Qed.

(** After a history of probability 0 all weights vanish, so every arm leads. *)
Lemma leads_if_possible B sign h i : valid B -> (i < arms B)%nat ->
  (0 < probability B h -> leads B sign i (joint B h)) -> leads B sign i (joint B h).
Proof.
  intros HB Hi H. destruct (Rlt_dec 0 (probability B h)) as [| Hnull]; [auto |].
  assert (Hzero : forall k, (k < arms B)%nat -> joint B h k = 0).
  { intros k Hk. destruct (joint_nonneg B h k HB Hk); [| auto].
    destruct Hnull. rewrite <- (sum_zero (seq 0 (arms B))).
    apply (sum_lt _ _ _ k); [| apply in_seq; lia | assumption].
    intros b Hb. apply in_seq in Hb. apply joint_nonneg; [assumption | lia]. }
  split; [assumption |]. intros k Hk. rewrite !Hzero by assumption. lra.
Qed.

Section Verification.
Variables (B : bandit) (phi : R -> R) (x : R).

(** Follow s for n pulls, then collect the Bellman value of k more. *)
Definition mixed (s : strategy) (n k : nat) : R :=
  sum (outcomes s n) (fun h => V B phi k (x + INR (wins h)) (joint B h)).

Lemma mixed_step s n k :
  mixed s (S n) k
  = sum (outcomes s n) (fun h => pull B (s h) (V B phi k) (x + INR (wins h)) (joint B h)).
Proof.
  unfold mixed. cbn [outcomes]. rewrite sum_pairs. apply sum_eq. intros h _.
  change (wins ((s h, true) :: h)) with (S (wins h)). now rewrite S_INR, <- Rplus_assoc.
Qed.

Lemma mixed_bound s n : legal B s -> forall k, mixed s n k <= mixed s 0 (n + k).
Proof.
  intros Hs. induction n as [|n IH]; intros k; [apply Rle_refl |].
  rewrite Nat.add_succ_comm, mixed_step. eapply Rle_trans; [| apply IH].
  apply sum_le. intros h _. apply V_upper, Hs.
Qed.

Theorem following_the_leader_is_optimal sign s n :
  valid B ->
  (forall y a b, sign * a <= sign * b -> gain B phi y * a <= gain B phi y * b) ->
  (forall h, leads B sign (s h) (joint B h)) ->
  optimal B s n x phi.
Proof.
  intros HB Hlast Hs other Hother.
  assert (Hexact : forall k, mixed s n k = mixed s 0 (n + k)).
  { induction n as [|n IH]; intros k; [reflexivity |].
    rewrite Nat.add_succ_comm, mixed_step, <- IH.
    apply sum_eq. intros h _. symmetry. now apply (leader_is_best B phi HB sign). }
  change (mixed other n 0 <= mixed s n 0). rewrite Hexact. now apply (mixed_bound other).
Qed.

End Verification.

Lemma next_payoff_le B h i j : 0 < probability B h ->
  next_payoff B h i <= next_payoff B h j
  <-> probability B ((i, true) :: h) <= probability B ((j, true) :: h).
Proof.
  intros H. apply Rinv_0_lt_compat in H. unfold next_payoff, Rdiv. split; nra.
Qed.

Definition first_myopic (B : bandit) : strategy :=
  fun h => argmax (arms B) (fun i => probability B ((i, true) :: h)).

Lemma first_myopic_is_myopic B : valid B -> myopic B (first_myopic B).
Proof.
  intros [Hm _]. split.
  - intros h. apply argmax_lt. lia.
  - intros h i Hh Hi. apply next_payoff_le; [assumption |].
    now apply (argmax_max (arms B) (fun i => probability B ((i, true) :: h))).
Qed.

Lemma some_strategy_is_myopic : myopic_exists.
Proof. intros B HB. eauto using first_myopic_is_myopic. Qed.

Lemma myopic_optimal : myopic_is_optimal.
Proof.
  intros B s n x phi HB [Hlegal Hs] Hphi.
  apply (following_the_leader_is_optimal B phi x (alpha B - beta B)); [assumption | |].
  - intros y a b Hab. pose proof (Hphi y (y + 1) ltac:(lra)). unfold gain. nra.
  - intros h. apply leads_if_possible; auto. intros Hh. split; [auto |]. intros k Hk.
    specialize (Hs h k Hh Hk). rewrite next_payoff_le, !probability_of_win in Hs by auto. lra.
Qed.

Definition threshold (k : nat) (y : R) : R := if Rle_dec (INR k) y then 1 else 0.

Lemma at_least_as_utility B s n k : at_least B s n k = expected_utility B s n 0 (threshold k).
Proof.
  apply sum_eq. intros h _. unfold threshold. rewrite Rplus_0_l.
  destruct (Nat.leb_spec k (wins h)) as [H | H]; [apply le_INR in H | apply lt_INR in H];
    destruct Rle_dec; lra.
Qed.

Lemma myopic_tails : myopic_maximises_tails.
Proof.
  intros B s other n k HB Hs Hother. rewrite !at_least_as_utility.
  apply myopic_optimal; try assumption.
  intros y z Hyz. unfold threshold. repeat destruct Rle_dec; lra.
Qed.
