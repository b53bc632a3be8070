//! One OpenMLS member, from bytes to bytes, on X-Wing, AES-128-GCM and Ed25519.
mod store;

use openmls::prelude::{tls_codec::*, *};
use openmls_basic_credential::SignatureKeyPair;
use openmls_libcrux_crypto::CryptoProvider;
use store::KeysOnly;
use wasm_bindgen::prelude::*;

const SUITE: Ciphersuite = Ciphersuite::MLS_128_MLKEM768X25519_AES128GCM_SHA256_Ed25519;

type Outcome<T> = Result<T, JsError>;

struct Provider(CryptoProvider, KeysOnly);

impl OpenMlsProvider for Provider {
    type CryptoProvider = CryptoProvider;
    type RandProvider = CryptoProvider;
    type StorageProvider = KeysOnly;

    fn crypto(&self) -> &CryptoProvider {
        &self.0
    }
    fn rand(&self) -> &CryptoProvider {
        &self.0
    }
    fn storage(&self) -> &KeysOnly {
        &self.1
    }
}

fn capabilities() -> Capabilities {
    Capabilities::builder().ciphersuites(vec![SUITE]).build()
}

fn seated(group: &mut Option<MlsGroup>) -> Outcome<&mut MlsGroup> {
    group.as_mut().ok_or_else(|| JsError::new("The member is in no group"))
}

#[wasm_bindgen]
pub struct Member {
    provider: Provider,
    signer: SignatureKeyPair,
    credential: CredentialWithKey,
    group: Option<MlsGroup>,
    welcome: Vec<u8>,
}

#[wasm_bindgen]
impl Member {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Outcome<Member> {
        let signer = SignatureKeyPair::new(SUITE.signature_algorithm())?;
        let credential = CredentialWithKey {
            credential: BasicCredential::new(signer.public()[..8].to_vec()).into(),
            signature_key: signer.public().into(),
        };
        let provider = Provider(CryptoProvider::new()?, KeysOnly::default());
        Ok(Member { provider, signer, credential, group: None, welcome: vec![] })
    }

    pub fn found(&mut self) -> Outcome<()> {
        let builder = MlsGroup::builder()
            .ciphersuite(SUITE)
            .with_capabilities(capabilities())
            .use_ratchet_tree_extension(true);
        self.group = Some(builder.build(&self.provider, &self.signer, self.credential.clone())?);
        Ok(())
    }

    #[wasm_bindgen(js_name = keyPackage)]
    pub fn key_package(&self) -> Outcome<Vec<u8>> {
        let builder = KeyPackage::builder().leaf_node_capabilities(capabilities());
        let bundle = builder.build(SUITE, &self.provider, &self.signer, self.credential.clone())?;
        Ok(bundle.key_package().tls_serialize_detached()?)
    }

    /// Takes key packages end to end. Gives the commit, and keeps the Welcome for `welcome`.
    pub fn add(&mut self, mut packages: &[u8]) -> Outcome<Vec<u8>> {
        let mut checked = vec![];
        while !packages.is_empty() {
            let package = KeyPackageIn::tls_deserialize(&mut packages)?;
            checked.push(package.validate(&self.provider.0, ProtocolVersion::Mls10)?);
        }
        let group = seated(&mut self.group)?;
        let (commit, welcome, _) = group.add_members(&self.provider, &self.signer, &checked)?;
        self.welcome = welcome.to_bytes()?;
        self.merge(&commit)
    }

    pub fn welcome(&self) -> Vec<u8> {
        self.welcome.clone()
    }

    pub fn join(&mut self, welcome: &[u8]) -> Outcome<()> {
        let MlsMessageBodyIn::Welcome(welcome) =
            MlsMessageIn::tls_deserialize_exact(welcome)?.extract()
        else {
            return Err(JsError::new("That is no Welcome"));
        };
        let config = MlsGroupJoinConfig::default();
        let staged = StagedWelcome::new_from_welcome(&self.provider, &config, welcome, None)?;
        self.group = Some(staged.into_group(&self.provider)?);
        Ok(())
    }

    pub fn remove(&mut self, leaf: u32) -> Outcome<Vec<u8>> {
        let leaves = [LeafNodeIndex::new(leaf)];
        let group = seated(&mut self.group)?;
        let (commit, ..) = group.remove_members(&self.provider, &self.signer, &leaves)?;
        self.merge(&commit)
    }

    pub fn update(&mut self) -> Outcome<Vec<u8>> {
        let group = seated(&mut self.group)?;
        let bundle = group.self_update(&self.provider, &self.signer, Default::default())?;
        self.merge(bundle.commit())
    }

    pub fn receive(&mut self, commit: &[u8]) -> Outcome<()> {
        let message = MlsMessageIn::tls_deserialize_exact(commit)?.try_into_protocol_message()?;
        let group = seated(&mut self.group)?;
        match group.process_message(&self.provider, message)?.into_content() {
            ProcessedMessageContent::StagedCommitMessage(staged) => {
                Ok(group.merge_staged_commit(&self.provider, *staged)?)
            }
            _ => Err(JsError::new("That is no commit")),
        }
    }

    pub fn authenticator(&mut self) -> Outcome<Vec<u8>> {
        Ok(seated(&mut self.group)?.epoch_authenticator().as_slice().to_vec())
    }

    fn merge(&mut self, commit: &MlsMessageOut) -> Outcome<Vec<u8>> {
        seated(&mut self.group)?.merge_pending_commit(&self.provider)?;
        Ok(commit.to_bytes()?)
    }
}
