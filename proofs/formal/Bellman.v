(** The heart of the proof: an arm of greatest score attains the Bellman maximum.

    A state is a fund x and weights t, where t k stands for the joint probability of the
    history and of "arm k is odd". Nothing is divided, so rates of 0 and 1 are no special case.
    The numbers of the lemmas are those of many_arms.tex. *)

From Coq Require Import Reals List Lia Lra FunctionalExtensionality.
From EveryHorizon Require Import Statement Finite.

Definition weights := nat -> R.

Section Bellman.
Variables (B : bandit) (phi : R -> R).
Hypothesis B_valid : valid B.
Let m := arms B.

Let two_or_more : (2 <= m)%nat.
Proof. apply B_valid. Qed.

Definition update (i : nat) (won : bool) (t : weights) : weights :=
  fun k => chance B k i won * t k.

(** Pull arm i, then collect K. *)
Definition pull (i : nat) (K : R -> weights -> R) (x : R) (t : weights) : R :=
  K (x + 1) (update i true t) + K x (update i false t).

Fixpoint V (n : nat) (x : R) (t : weights) : R :=
  match n with
  | O => sum (seq 0 m) t * phi x
  | S n => pull (argmax m (fun i => pull i (V n) x t)) (V n) x t
  end.

Lemma V_upper n x t i : (i < m)%nat -> pull i (V n) x t <= V (S n) x t.
Proof. apply (argmax_max m (fun i => pull i (V n) x t)). Qed.

Lemma V_least n x t c : (forall i, (i < m)%nat -> pull i (V n) x t <= c) -> V (S n) x t <= c.
Proof. intros H. apply H, argmax_lt. lia. Qed.

Lemma chance_nonneg k i won : 0 <= chance B k i won.
Proof. destruct B_valid as (_ & ? & ? & _). unfold chance. destruct won, (k =? i); lra. Qed.

Lemma mass_split i t :
  sum (seq 0 m) (update i true t) + sum (seq 0 m) (update i false t) = sum (seq 0 m) t.
Proof. rewrite <- sum_plus. apply sum_eq. intros. unfold update, chance. ring. Qed.

Lemma mass_of_win i t : (i < m)%nat ->
  sum (seq 0 m) (update i true t) = beta B * sum (seq 0 m) t + (alpha B - beta B) * t i.
Proof.
  intros Hi. rewrite <- sum_scale, <- (sum_single m i (_ * t i) Hi), <- sum_plus.
  apply sum_eq. intros k _. unfold update, chance. compare_arms; ring.
Qed.

(** * Lemma 1: pulls commute, and arms of equal weight are equally good *)

Lemma pull_commute i j K x t : pull i (pull j K) x t = pull j (pull i K) x t.
Proof.
  assert (H : forall v w, update j v (update i w t) = update i w (update j v t)).
  { intros. extensionality k. unfold update. ring. }
  unfold pull. rewrite !H. ring.
Qed.

Lemma update_swap i j a won t :
  update a won (fun k => t (swap i j k)) = fun k => update (swap i j a) won t (swap i j k).
Proof.
  extensionality k. unfold update, chance.
  replace (swap i j k =? swap i j a) with (k =? a); [reflexivity | compare_arms; congruence].
Qed.

Lemma V_swap i j n : (i < m)%nat -> (j < m)%nat ->
  forall x t, V n x (fun k => t (swap i j k)) = V n x t.
Proof.
  intros Hi Hj. induction n as [|n IH]; intros x t; [simpl; now rewrite sum_swap |].
  assert (H : forall a, pull a (V n) x (fun k => t (swap i j k)) = pull (swap i j a) (V n) x t).
  { intros a. unfold pull. now rewrite !update_swap, !IH. }
  apply Rle_antisym; apply V_least; intros a Ha.
  - rewrite H. now apply V_upper, swap_lt.
  - rewrite <- (swap_swap i j a), <- H. now apply V_upper, swap_lt.
Qed.

(** The advantage of starting with arm i over starting with arm j, with n pulls to follow. *)
Definition D (n i j : nat) (x : R) (t : weights) : R := pull i (V n) x t - pull j (V n) x t.

Lemma D_tie n i j x t : (i < m)%nat -> (j < m)%nat -> t i = t j -> D n i j x t = 0.
Proof.
  intros Hi Hj Htie. unfold D.
  replace t with (fun k => t (swap i j k)) at 1 by (extensionality k; compare_arms; congruence).
  unfold pull. rewrite !update_swap, !V_swap by assumption.
  replace (swap i j i) with j by (compare_arms; congruence). ring.
Qed.

Definition gain (x : R) : R := (alpha B - beta B) * (phi (x + 1) - phi x).

Lemma D_last i j x t : (i < m)%nat -> (j < m)%nat -> D 0 i j x t = gain x * (t i - t j).
Proof.
  intros Hi Hj. unfold D, pull, gain. simpl.
  assert (H : forall a, sum (seq 0 m) (update a false t)
                        = sum (seq 0 m) t - sum (seq 0 m) (update a true t)).
  { intros a. rewrite <- (mass_split a t). ring. }
  rewrite !H, !mass_of_win by assumption. ring.
Qed.

(** * The induction

    The score of arm k is [sign * t k]. Myopic play has sign = alpha - beta, and "pull the
    likeliest arm" has sign = 1. The hypothesis says that the score is right for the last pull. *)

Variable sign : R.
Hypothesis last_pull : forall x a b, sign * a <= sign * b -> gain x * a <= gain x * b.

Definition leads (i : nat) (t : weights) : Prop :=
  (i < m)%nat /\ forall k, (k < m)%nat -> sign * t k <= sign * t i.

(** Arm i is a rival of j if it has the greatest score among the arms other than j. *)
Definition rival (i j : nat) (t : weights) : Prop :=
  (i < m)%nat /\ i <> j /\ forall k, (k < m)%nat -> k <> j -> sign * t k <= sign * t i.

(** u is t with the score of arm j raised. *)
Definition raised (j : nat) (t u : weights) : Prop :=
  sign * t j <= sign * u j /\ forall k, k <> j -> u k = t k.

Lemma raised_update j t u i won : raised j t u -> raised j (update i won t) (update i won u).
Proof.
  intros [Hj Hrest]. unfold update. split.
  - pose proof (chance_nonneg j i won). nra.
  - intros k Hk. now rewrite Hrest.
Qed.

Lemma rival_raised i j t u : rival i j t -> raised j t u -> rival i j u.
Proof.
  intros (Hi & Hij & Hbest) [_ Hrest]. repeat split; try assumption.
  intros k Hk Hkj. rewrite !Hrest; auto.
Qed.

(** A pull of j multiplies all other weights by the same factor. *)
Lemma rival_update i j t won : rival i j t -> rival i j (update j won t).
Proof.
  intros (Hi & Hij & Hbest). repeat split; try assumption.
  intros k Hk Hkj. specialize (Hbest k Hk Hkj). unfold update.
  replace (chance B k j won) with (chance B i j won) by (unfold chance; compare_arms; tauto).
  pose proof (chance_nonneg i j won). nra.
Qed.

(** The induction hypothesis: raising an arm's score lowers its rival's advantage. *)
Definition monotone (n : nat) : Prop :=
  forall i j x t u, (j < m)%nat -> rival i j t -> raised j t u -> D n i j x u <= D n i j x t.

(** Lemma 2. Raise the score of j until it ties with the leader. *)
Lemma leader_attains n i x t : monotone n -> leads i t -> V (S n) x t = pull i (V n) x t.
Proof.
  intros Hmono [Hi Hbest]. apply Rle_antisym; [| now apply V_upper].
  apply V_least. intros j Hj. destruct (Nat.eq_dec i j) as [-> | Hij]; [lra |].
  set (u k := if k =? j then t i else t k).
  assert (Htie : D n i j x u = 0) by (apply D_tie; auto; unfold u; compare_arms; congruence).
  assert (H : D n i j x u <= D n i j x t).
  { apply Hmono; repeat split; auto; intros; unfold u; compare_arms; auto; congruence. }
  rewrite Htie in H. unfold D in H. lra.
Qed.

(** The leader is j or its rival, so the maximum over m arms is a maximum over these two. *)
Lemma two_candidates n i j x t : monotone n -> (j < m)%nat -> rival i j t ->
  V (S n) x t = pull j (V n) x t + Rmax 0 (D n i j x t).
Proof.
  intros Hmono Hj (Hi & Hij & Hbest).
  assert (Hlead : leads i t \/ leads j t).
  { destruct (Rle_dec (sign * t j) (sign * t i)); [left | right]; split; auto; intros k Hk;
      (destruct (Nat.eq_dec k j) as [-> | Hkj]; [| specialize (Hbest k Hk Hkj)]; lra). }
  pose proof (V_upper n x t i Hi). pose proof (V_upper n x t j Hj).
  destruct Hlead as [L | L]; apply (leader_attains n _ x t Hmono) in L;
    unfold D, Rmax; destruct Rle_dec; lra.
Qed.

(** What is lost by starting with arm j. *)
Definition regret (n j : nat) (x : R) (t : weights) : R := V (S n) x t - pull j (V n) x t.

Lemma D_step n i j x t : D (S n) i j x t = pull i (regret n j) x t - pull j (regret n i) x t.
Proof.
  pose proof (pull_commute i j (V n) x t) as H. unfold D, regret, pull in *. lra.
Qed.

Lemma own_regret_falls n j x t u : monotone n -> (j < m)%nat -> raised j t u ->
  regret n j x u <= regret n j x t.
Proof.
  intros Hmono Hj Hu. destruct (argmax_except m (fun k => sign * t k) j two_or_more) as [i Hi].
  unfold regret. rewrite !(two_candidates n i j) by eauto using rival_raised.
  pose proof (Hmono i j x t u Hj Hi Hu). unfold Rmax. repeat destruct Rle_dec; lra.
Qed.

Lemma rival_regret_rises n i j x t u : monotone n -> (j < m)%nat -> rival i j t -> raised j t u ->
  regret n i x t <= regret n i x u.
Proof.
  intros Hmono Hj Hi Hu.
  unfold regret. rewrite !(two_candidates n i j) by eauto using rival_raised.
  pose proof (Hmono i j x t u Hj Hi Hu). unfold D, Rmax in *. repeat destruct Rle_dec; lra.
Qed.

(** Lemma 3. *)
Lemma always_monotone n : monotone n.
Proof.
  induction n as [|n IH]; intros i j x t u Hj Hi Hu.
  - destruct Hi as (Hi & Hij & _), Hu as [Hu Hrest].
    rewrite !D_last, (Hrest i) by assumption. apply (last_pull x) in Hu. lra.
  - rewrite !D_step. apply Rplus_le_compat; [| apply Ropp_le_contravar]; apply Rplus_le_compat.
    1, 2: apply own_regret_falls; auto using raised_update.
    all: apply (rival_regret_rises n i j); auto using raised_update, rival_update.
Qed.

Theorem leader_is_best n i x t : leads i t -> V (S n) x t = pull i (V n) x t.
Proof. apply leader_attains, always_monotone. Qed.

End Bellman.
