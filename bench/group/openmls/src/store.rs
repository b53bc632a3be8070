//! A store that keeps private keys and forgets the rest. OpenMLS holds a group's state in memory as
//! well, and its stock store would charge each step for writing the whole tree as JSON.
use openmls_memory_storage::{MemoryStorage, MemoryStorageError};
use openmls_traits::storage::{traits, StorageProvider, CURRENT_VERSION};

#[derive(Default)]
pub struct KeysOnly(MemoryStorage);

macro_rules! keep {
    ($($name:ident<$($T:ident),*>($($argument:ident: $type:ty),*) -> $output:ty;)*) => {$(
        fn $name<$($T: traits::$T<CURRENT_VERSION>),*>(
            &self, $($argument: $type),*
        ) -> Result<$output, Self::Error> {
            self.0.$name::<$($T),*>($($argument),*)
        }
    )*};
}

macro_rules! forget {
    ($($name:ident<$($T:ident),*>($($type:ty),*) -> $output:ty;)*) => {$(
        fn $name<$($T: traits::$T<CURRENT_VERSION>),*>(
            &self, $(_: $type),*
        ) -> Result<$output, Self::Error> {
            Ok(Default::default())
        }
    )*};
}

impl StorageProvider<CURRENT_VERSION> for KeysOnly {
    type Error = MemoryStorageError;

    keep! {
        write_encryption_key_pair<EncryptionKey, HpkeKeyPair>
            (a: &EncryptionKey, b: &HpkeKeyPair) -> ();
        write_encryption_epoch_key_pairs<GroupId, EpochKey, HpkeKeyPair>
            (a: &GroupId, b: &EpochKey, c: u32, d: &[HpkeKeyPair]) -> ();
        write_key_package<HashReference, KeyPackage>(a: &HashReference, b: &KeyPackage) -> ();
        encryption_key_pair<HpkeKeyPair, EncryptionKey>(a: &EncryptionKey) -> Option<HpkeKeyPair>;
        encryption_epoch_key_pairs<GroupId, EpochKey, HpkeKeyPair>
            (a: &GroupId, b: &EpochKey, c: u32) -> Vec<HpkeKeyPair>;
        key_package<HashReference, KeyPackage>(a: &HashReference) -> Option<KeyPackage>;
        delete_encryption_key_pair<EncryptionKey>(a: &EncryptionKey) -> ();
        delete_encryption_epoch_key_pairs<GroupId, EpochKey>
            (a: &GroupId, b: &EpochKey, c: u32) -> ();
        delete_key_package<HashReference>(a: &HashReference) -> ();
    }

    forget! {
        write_mls_join_config<GroupId, MlsGroupJoinConfig>(&GroupId, &MlsGroupJoinConfig) -> ();
        append_own_leaf_node<GroupId, LeafNode>(&GroupId, &LeafNode) -> ();
        queue_proposal<GroupId, ProposalRef, QueuedProposal>
            (&GroupId, &ProposalRef, &QueuedProposal) -> ();
        write_tree<GroupId, TreeSync>(&GroupId, &TreeSync) -> ();
        write_interim_transcript_hash<GroupId, InterimTranscriptHash>
            (&GroupId, &InterimTranscriptHash) -> ();
        write_context<GroupId, GroupContext>(&GroupId, &GroupContext) -> ();
        write_confirmation_tag<GroupId, ConfirmationTag>(&GroupId, &ConfirmationTag) -> ();
        write_group_state<GroupState, GroupId>(&GroupId, &GroupState) -> ();
        write_message_secrets<GroupId, MessageSecrets>(&GroupId, &MessageSecrets) -> ();
        write_resumption_psk_store<GroupId, ResumptionPskStore>
            (&GroupId, &ResumptionPskStore) -> ();
        write_own_leaf_index<GroupId, LeafNodeIndex>(&GroupId, &LeafNodeIndex) -> ();
        write_group_epoch_secrets<GroupId, GroupEpochSecrets>(&GroupId, &GroupEpochSecrets) -> ();
        write_signature_key_pair<SignaturePublicKey, SignatureKeyPair>
            (&SignaturePublicKey, &SignatureKeyPair) -> ();
        write_psk<PskId, PskBundle>(&PskId, &PskBundle) -> ();
        mls_group_join_config<GroupId, MlsGroupJoinConfig>(&GroupId) -> Option<MlsGroupJoinConfig>;
        own_leaf_nodes<GroupId, LeafNode>(&GroupId) -> Vec<LeafNode>;
        queued_proposal_refs<GroupId, ProposalRef>(&GroupId) -> Vec<ProposalRef>;
        queued_proposals<GroupId, ProposalRef, QueuedProposal>
            (&GroupId) -> Vec<(ProposalRef, QueuedProposal)>;
        tree<GroupId, TreeSync>(&GroupId) -> Option<TreeSync>;
        group_context<GroupId, GroupContext>(&GroupId) -> Option<GroupContext>;
        interim_transcript_hash<GroupId, InterimTranscriptHash>
            (&GroupId) -> Option<InterimTranscriptHash>;
        confirmation_tag<GroupId, ConfirmationTag>(&GroupId) -> Option<ConfirmationTag>;
        group_state<GroupState, GroupId>(&GroupId) -> Option<GroupState>;
        message_secrets<GroupId, MessageSecrets>(&GroupId) -> Option<MessageSecrets>;
        resumption_psk_store<GroupId, ResumptionPskStore>(&GroupId) -> Option<ResumptionPskStore>;
        own_leaf_index<GroupId, LeafNodeIndex>(&GroupId) -> Option<LeafNodeIndex>;
        group_epoch_secrets<GroupId, GroupEpochSecrets>(&GroupId) -> Option<GroupEpochSecrets>;
        signature_key_pair<SignaturePublicKey, SignatureKeyPair>
            (&SignaturePublicKey) -> Option<SignatureKeyPair>;
        psk<PskBundle, PskId>(&PskId) -> Option<PskBundle>;
        remove_proposal<GroupId, ProposalRef>(&GroupId, &ProposalRef) -> ();
        delete_own_leaf_nodes<GroupId>(&GroupId) -> ();
        delete_group_config<GroupId>(&GroupId) -> ();
        delete_tree<GroupId>(&GroupId) -> ();
        delete_confirmation_tag<GroupId>(&GroupId) -> ();
        delete_group_state<GroupId>(&GroupId) -> ();
        delete_context<GroupId>(&GroupId) -> ();
        delete_interim_transcript_hash<GroupId>(&GroupId) -> ();
        delete_message_secrets<GroupId>(&GroupId) -> ();
        delete_all_resumption_psk_secrets<GroupId>(&GroupId) -> ();
        delete_own_leaf_index<GroupId>(&GroupId) -> ();
        delete_group_epoch_secrets<GroupId>(&GroupId) -> ();
        clear_proposal_queue<GroupId, ProposalRef>(&GroupId) -> ();
        delete_signature_key_pair<SignaturePublicKey>(&SignaturePublicKey) -> ();
        delete_psk<PskId>(&PskId) -> ();
    }
}
