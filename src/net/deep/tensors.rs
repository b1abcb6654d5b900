//! A network in a file: its architecture, and its weights in the safetensors format. A text file holds
//! those bytes as Base64, so that a player is always one file, and is replaced in one piece.

use base64::{Engine, prelude::BASE64_STANDARD};
use safetensors::{Dtype, SafeTensors, tensor::TensorView};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{
    Architecture, Network,
    architecture::{Tensor, WeightMap},
    kernels::flat,
};
use crate::{
    base::{Error, Result},
    require,
};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Stored {
    #[serde(rename = "layout")]
    architecture: Architecture,
    #[serde(serialize_with = "write_bytes", deserialize_with = "read_bytes")]
    safetensors: Vec<u8>,
}

fn write_bytes<S: Serializer>(bytes: &[u8], to: S) -> Result<S::Ok, S::Error> {
    if to.is_human_readable() { to.serialize_str(&BASE64_STANDARD.encode(bytes)) } else { to.serialize_bytes(bytes) }
}

fn read_bytes<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<u8>, D::Error> {
    if !from.is_human_readable() {
        return serde_bytes::deserialize(from);
    }
    let decoded = BASE64_STANDARD.decode(String::deserialize(from)?);
    decoded.map_err(|cause| de::Error::custom(format_args!("the weights are not Base64: {cause}")))
}

impl Tensor {
    fn shape(&self) -> Vec<usize> {
        self.fans.map(|_| self.matrix.rows).into_iter().chain([self.matrix.columns]).collect()
    }
}

impl Network {
    /// One safetensors file for all of `networks`. If there are several, names start with `0.`, `1.` and so on.
    pub fn safetensors(networks: &[&Self]) -> Vec<u8> {
        let mut tensors = Vec::new();
        for (index, network) in networks.iter().enumerate() {
            let prefix = if networks.len() > 1 { format!("{index}.") } else { String::new() };
            for tensor in &network.map.tensors {
                let bytes = tensor.matrix.places().flat_map(|place| flat(&network.weights)[place].to_le_bytes());
                tensors.push((format!("{prefix}{}", tensor.name), tensor.shape(), bytes.collect::<Vec<u8>>()));
            }
        }
        let views = tensors.iter().map(|(name, shape, bytes)| {
            (name, TensorView::new(Dtype::F32, shape.clone(), bytes).expect("the bytes fill the shape"))
        });
        safetensors::serialize(views, None).expect("the header is small")
    }
}

impl From<Network> for Stored {
    fn from(network: Network) -> Self {
        Self { architecture: network.architecture().clone(), safetensors: Network::safetensors(&[&network]) }
    }
}

impl TryFrom<Stored> for Network {
    type Error = Error;

    fn try_from(Stored { architecture, safetensors }: Stored) -> Result<Self> {
        architecture.check()?;
        let damaged = |cause| Error::Input(format!("the weights are damaged: {cause}"));
        let file = SafeTensors::deserialize(&safetensors).map_err(damaged)?;
        let map = WeightMap::new(&architecture);
        let read = |tensor: &Tensor| {
            let name = &tensor.name;
            let shape = tensor.shape();
            let found = file.tensor(&tensor.name).map_err(damaged)?;
            require!(
                found.dtype() == Dtype::F32 && found.shape() == shape,
                "the layout needs {name} to be F32 of shape {shape:?}, not {} of shape {:?}",
                found.dtype(),
                found.shape()
            );
            Ok(found.data())
        };
        let data = map.tensors.iter().map(read).collect::<Result<Vec<_>>>()?;
        require!(file.len() == data.len(), "the layout needs {} tensors, not {}", data.len(), file.len());
        let mut network = Self::blank(architecture);
        network.change(|map, weights| {
            for (tensor, bytes) in map.tensors.iter().zip(data) {
                let numbers = bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes);
                tensor.matrix.places().zip(numbers).for_each(|(place, number)| weights[place] = number);
            }
        });
        require!(network.is_finite(), "every weight must be a finite number");
        Ok(network)
    }
}

#[cfg(test)]
mod tests {
    use super::{super::Convolution, *};
    use crate::base::{
        Seed,
        files::{Source, to_ron},
    };

    #[test]
    fn a_network_reads_back_and_a_damaged_one_is_refused() {
        let convolutions = vec![Convolution { side: 2, filters: 3 }];
        let architecture = Architecture { width: 4, height: 5, convolutions, inputs: 7, layers: vec![17, 1] };
        let mut network = Network::new(architecture, &mut Seed(0).rng());
        let (text, read) = (to_ron(&network).unwrap(), |text: &str| Source::new("net", text).parse::<Network>());
        assert_eq!(read(&text).unwrap().weights, network.weights);

        network.change(|_, weights| weights[0] = f32::NAN);
        for (text, cause) in [
            (text.replace("inputs: 7", "inputs: 8"), "dense0.inputs"),
            (text.replace("side: 2", "side: 5"), "1 to 4"),
            (text.replace("filters: 3", "filters: 99999999999"), "1,024"),
            (text.replace("safetensors: \"", "safetensors: \"AAAA"), "damaged"),
            (text.replace("safetensors: \"", "safetensors: \"?"), "Base64"),
            (to_ron(&network).unwrap(), "finite"),
        ] {
            let message = read(&text).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
